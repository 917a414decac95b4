-- The SCD table: every split of some itemsets, with the inserted baskets that would break it from each side.
-- The paper leaves out `neither`, so its two SCDs stand beside the exact ones.
-- In: cells, sides. Out: the columns below.
{% from "macros.sql" import scd_of_cells %}
{% from "mine/measures.sql" import measures %}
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
