-- The mined rules that are no secret, with the smallest id on the left.
-- In: mined, secrets (Itemsets), rules(x, y). Out: x, y, n_both, n_x, n_y, n_baskets.
{% from "macros.sql" import contains_any, together %}
WITH turned AS (
    SELECT x, y, n_both, n_x, n_y, n_baskets FROM {{ mined }} AS m WHERE {{ sql.at("x", 1) }} < {{ sql.at("y", 1) }}
    UNION ALL
    SELECT y, x, n_both, n_y, n_x, n_baskets FROM {{ mined }} AS m WHERE {{ sql.at("x", 1) }} > {{ sql.at("y", 1) }}
)
SELECT * FROM turned AS f
WHERE NOT {{ contains_any(together("f.x", "f.y"), secrets) }}
    AND NOT EXISTS (SELECT 1 FROM {{ rules }} AS r WHERE r.x = f.x AND r.y = f.y)
