-- The commonest combinations of sensitive items in real baskets, the empty one included.
-- In: holders, n_baskets, most. Out: items, n.
SELECT items, n FROM (
    SELECT items, count(*) AS n FROM {{ holders }} GROUP BY items
    UNION ALL
    SELECT {{ sql.cast(sql.list(), "ints") }} AS items, {{ n_baskets }} - count(*) AS n FROM {{ holders }}
) AS seen
WHERE n > 0
ORDER BY n DESC, {{ sql.size("items") }}, items
LIMIT {{ most }}
