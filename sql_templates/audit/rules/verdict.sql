-- Every split of a secret itself, and every other rule that exposes one.
-- In: splits. Out: secret, antecedent, consequent, the four cells, excess (baskets from the boundary), exposed, grp.
{% from "macros.sql" import holds, min_count, scd %}
{% set turn = "NOT directed AND (n_x > n_y OR n_x = n_y AND x > y)" %}
{% set exposed = holds(criterion, "n_both", "n_x", "n_y", "n_baskets") %}
{% if criterion.kind == "classic" %}
{% set confident = min_count({"count": 1, "share": criterion.confidence}, "n_x") %}
{% set excess = "n_both + 1 - greatest(" ~ min_count(criterion.floor, "n_baskets") ~ ", CASE WHEN " ~ sql.size("y") ~ " > 0 THEN " ~ confident ~ " ELSE 0 END)" %}
{% else %}
{% set excess = scd("n_both", "n_x", "n_y", "n_baskets") %}
{% endif %}
SELECT DISTINCT secret,
    CASE WHEN {{ turn }} THEN y ELSE x END AS antecedent,
    CASE WHEN {{ turn }} THEN x ELSE y END AS consequent,
    {{ sql.cast("n_both", "bigint") }} AS n_both,
    {{ sql.cast("CASE WHEN " ~ turn ~ " THEN n_y ELSE n_x END - n_both", "bigint") }} AS n_antecedent_only,
    {{ sql.cast("CASE WHEN " ~ turn ~ " THEN n_x ELSE n_y END - n_both", "bigint") }} AS n_consequent_only,
    {{ sql.cast("n_baskets - n_x - n_y + n_both", "bigint") }} AS n_neither,
    {{ sql.cast(excess, "bigint") }} AS excess,
    {{ exposed }} AS exposed, grp
FROM {{ splits }} AS s
WHERE own OR {{ exposed }}
ORDER BY exposed DESC, secret, grp, antecedent, consequent
