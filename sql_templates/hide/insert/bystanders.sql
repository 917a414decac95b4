-- The mined rules that are no secret, with the smallest id on the left.
-- In: mined, itemsets(items) and rules(x, y): the secrets. Out: x, y, n_both, n_x, n_y, n_baskets.
{% from "macros.sql" import together %}
WITH turned AS (
    SELECT x, y, n_both, n_x, n_y, n_baskets FROM {{ mined }} AS m WHERE {{ sql.at("x", 1) }} < {{ sql.at("y", 1) }}
    UNION ALL
    SELECT y, x, n_both, n_y, n_x, n_baskets FROM {{ mined }} AS m WHERE {{ sql.at("x", 1) }} > {{ sql.at("y", 1) }}
), secret AS (
    SELECT f.x, f.y
    FROM (SELECT x, y, {{ sql.unnest(together("x", "y")) }} AS i FROM turned) AS f
    JOIN {{ itemsets }} AS s ON {{ sql.at("s.items", 1) }} = f.i
    WHERE {{ sql.has_all(together("f.x", "f.y"), "s.items") }}
    UNION ALL
    SELECT x, y FROM {{ rules }} AS r
)
SELECT * FROM turned AS f WHERE NOT EXISTS (SELECT 1 FROM secret AS s WHERE s.x = f.x AND s.y = f.y)
