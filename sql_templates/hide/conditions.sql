{# Find the rules that would still give a secret away, for the hiders that insert baskets or remove lines. #}
{% from "macros.sql" import together %}
{% from "macros.sql" import scd %}

-- name: watched
-- The itemsets whose splits may expose a secret. For a secret rule, only that one split does.
-- In: secrets(items), wider (tables of items), rules(x, y). Out: items, every_split.
SELECT items, TRUE AS every_split FROM {{ secrets }}
{% for table in wider %}
UNION SELECT items, TRUE FROM {{ table }} AS w
{% endfor %}
UNION SELECT {{ together("x", "y") }}, FALSE FROM {{ rules }}

-- name: exposed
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

-- name: weakest
-- Rules from the lowest SCD up, less those in another table.
-- In: rules[, unless(x, y), most]. Out: x, y, n_both, n_x, n_y, n_baskets.
SELECT x, y, n_both, n_x, n_y, n_baskets FROM {{ rules }} AS r
{% if unless %}
WHERE NOT EXISTS (SELECT 1 FROM {{ unless }} AS u WHERE u.x = r.x AND u.y = r.y)
{% endif %}
ORDER BY {{ scd("n_both", "n_x", "n_y", "n_baskets") }}, x, y
{% if most %}
LIMIT {{ most }}
{% endif %}

-- name: item_rules
-- The splits of frequent itemsets with a secret item, the most confident first. One item on the right is
-- enough: a rule that holds still does with its right side cut down to one item, the secret if it is there.
-- In: sides and links (a lattice), secrets(items: one each), most. Out: items, y (one item), n_both, n_x.
SELECT s.items, l.item AS y, s.n AS n_both, l.n_rest AS n_x
FROM {{ links }} AS l
JOIN {{ sides }} AS s ON s.id = l.id
WHERE l.rest <> -1
    AND l.id IN (SELECT id FROM {{ links }} AS m WHERE item IN (SELECT {{ sql.at("items", 1) }} FROM {{ secrets }} AS s))
ORDER BY {{ sql.cast("s.n", "double") }} / l.n_rest DESC, s.items, l.item
LIMIT {{ most }}
