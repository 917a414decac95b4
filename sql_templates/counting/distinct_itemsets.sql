-- Each itemset once, with an id. Comparing plain columns is faster than comparing lists.
-- In: itemsets(items), all of one size; columns (a name for each place). Out: id, items.
SELECT {{ sql.row_id() }} AS id, {{ sql.list(*columns) }} AS items
FROM (
    SELECT DISTINCT {% for column in columns %}{{ sql.at("items", loop.index) }} AS {{ column }}{{ ", " if not loop.last }}{% endfor %}

    FROM {{ itemsets }} AS s
) AS s
