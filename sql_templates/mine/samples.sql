-- The first few baskets for each combination of some items, from which any cell's samples can be drawn.
-- In: itemsets(items), baskets, rows, items, how_many. Out: the names held, tid.
{% set order = "length(" ~ sql.cast("tid", "text") ~ "), tid" %}
WITH held AS (
    SELECT r.t, array_sort(array_distinct(array_agg(i.name))) AS names
    FROM {{ rows }} AS r JOIN {{ items }} AS i ON i.i = r.i
    WHERE i.i IN (SELECT {{ sql.unnest("items") }} FROM {{ itemsets }})
    GROUP BY r.t
)
SELECT names, {{ sql.cast("tid", "text") }} AS tid_text FROM (
    SELECT h.names, b.tid FROM {{ baskets }} AS b JOIN held AS h ON h.t = b.t
    QUALIFY row_number() OVER (PARTITION BY h.names ORDER BY {{ order }}) <= {{ how_many }}
    UNION ALL
    -- Most baskets hold none of the items, and need no full sort.
    (SELECT NULL AS names, tid FROM {{ baskets }} AS b ANTI JOIN held AS h ON h.t = b.t ORDER BY {{ order }} LIMIT {{ how_many }})
) AS s
ORDER BY {{ order }}
