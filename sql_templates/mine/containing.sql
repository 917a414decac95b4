-- The rules that contain one of some itemsets.
-- In: rules[, containing]. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% from "macros.sql" import contains_any, together %}
SELECT x, y, n_both, n_x, n_y, grp, n_baskets
FROM {{ rules }} AS r
WHERE {{ contains_any(together("r.x", "r.y"), containing) }}
