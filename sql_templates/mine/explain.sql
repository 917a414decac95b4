{# Every split of some itemsets, coherent or not, with sample baskets. #}
{% from "macros.sql" import scd_of_cells %}
{% from "mine/measures.sql" import measures %}

-- name: scd
-- The SCD table: every split of some itemsets, with the inserted baskets that would break it from each side.
-- The paper leaves out `neither`, so its two SCDs stand beside the exact ones.
-- In: cells, sides. Out: the columns below.
SELECT x.names AS antecedent, y.names AS consequent,
    r.n_both, r.n_x_only AS n_antecedent_only, r.n_y_only AS n_consequent_only, r.n_neither,
{{ measures(["scd", "support", "confidence", "lift"]) }},
    {{ scd_of_cells("r.a", "r.b", "r.c", "r.d") }} > 0 AS coherent,
    r.a > r.b AS both_over_antecedent_only, r.a > r.c AS both_over_consequent_only,
    r.d > r.b AS neither_over_antecedent_only, r.d > r.c AS neither_over_consequent_only,
    {{ scd_of_cells("r.a", "r.b", "r.b", "r.d") }} AS scd_antecedent_only,
    {{ scd_of_cells("r.a", "r.c", "r.c", "r.d") }} AS scd_consequent_only,
    r.a - r.b AS paper_scd_antecedent_only, r.a - r.c AS paper_scd_consequent_only
FROM {{ cells }} AS r
JOIN {{ sides }} AS x ON x.id = r.x
JOIN {{ sides }} AS y ON y.id = r.y
ORDER BY scd DESC, x.place, y.place

-- name: samples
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
