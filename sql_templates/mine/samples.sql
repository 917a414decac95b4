-- The first few baskets for each combination of some items, from which any cell's samples can be drawn.
-- In: itemsets(items), baskets, rows, items, how_many. Out: the names held, tid.
SELECT names, {{ sql.cast("tid", "text") }} FROM (
    SELECT h.names, b.tid, row_number() OVER (PARTITION BY h.names ORDER BY length({{ sql.cast("b.tid", "text") }}), b.tid) AS place
    FROM {{ baskets }} AS b
    LEFT JOIN (
        SELECT r.t, array_sort(array_distinct(array_agg(i.name))) AS names
        FROM {{ rows }} AS r JOIN {{ items }} AS i ON i.i = r.i
        WHERE i.i IN (SELECT {{ sql.unnest("items") }} FROM {{ itemsets }})
        GROUP BY r.t
    ) AS h ON h.t = b.t
) AS s
WHERE place <= {{ how_many }}
ORDER BY length({{ sql.cast("tid", "text") }}), tid
