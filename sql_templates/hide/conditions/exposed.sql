-- The coherent splits that give a secret away, with the smallest id on the left.
-- In: found (coherent splits of the watched itemsets), watched, rules(x, y).
-- Out: x, y, n_both, n_x, n_y, n_baskets.
{% set turn = sql.at("f.x", 1) ~ " > " ~ sql.at("f.y", 1) %}
SELECT CASE WHEN {{ turn }} THEN f.y ELSE f.x END AS x, CASE WHEN {{ turn }} THEN f.x ELSE f.y END AS y, f.n_both,
    CASE WHEN {{ turn }} THEN f.n_y ELSE f.n_x END AS n_x, CASE WHEN {{ turn }} THEN f.n_x ELSE f.n_y END AS n_y,
    f.n_baskets
FROM {{ found }} AS f
LEFT JOIN (SELECT x, y FROM {{ rules }} UNION SELECT y, x FROM {{ rules }}) AS r ON r.x = f.x AND r.y = f.y
WHERE r.x IS NOT NULL OR f.items IN (SELECT items FROM {{ watched }} WHERE every_split)
