-- Rules from the lowest SCD up, less those in another table.
-- In: rules[, unless(x, y), most]. Out: x, y, n_both, n_x, n_y, n_baskets.
{% from "macros.sql" import scd %}
SELECT x, y, n_both, n_x, n_y, n_baskets FROM {{ rules }} AS r
{% if unless %}
WHERE NOT EXISTS (SELECT 1 FROM {{ unless }} AS u WHERE u.x = r.x AND u.y = r.y)
{% endif %}
ORDER BY {{ scd("n_both", "n_x", "n_y", "n_baskets") }}, x, y
{% if most %}
LIMIT {{ most }}
{% endif %}
