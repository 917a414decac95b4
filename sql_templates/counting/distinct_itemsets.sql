-- In: itemsets(items), all of one size. Out: id, items.
SELECT {{ sql.row_id() }} AS id, {{ sql.list(*columns) }} AS items
FROM (
    SELECT DISTINCT {% for column in columns %}{{ sql.at("items", loop.index) }} AS {{ column }}{{ ", " if not loop.last }}{% endfor %}

    FROM {{ itemsets }} AS s
) AS s
