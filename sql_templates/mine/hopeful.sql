-- The nodes worth testing as a left side.
-- In: growth, nodes[, containing]. Out: id, root, items, n.
{% from "macros.sql" import contains_any, together %}
{% from "counting/promising.sql" import promising %}
SELECT c.id, c.root, c.items, c.n
FROM {{ nodes }} AS c
{% if containing %}
JOIN {{ growth.roots.table }} AS r ON r.id = c.root
{% endif %}
WHERE {{ promising(growth, "c.strays", "c.n") }}
{% if containing %}
    AND {{ contains_any(together("r.items", "c.items"), containing) }}
{% endif %}
