-- The items' names, and each category as one more item with a negative number.
-- In: names(item, name), members. Out: item, name.
SELECT item, name FROM {{ names }} AS n
UNION ALL
SELECT {{ sql.cast("-row_number() OVER (ORDER BY category)", "int") }}, category FROM (SELECT DISTINCT category FROM {{ members }} AS m) AS m
