-- The nodes worth testing as a rule's left side.
-- In: nodes, roots, floor, confidence[, containing]. Out: id, root, items, n.
{% from "macros.sql" import contains_any, together %}
{% from "counting/confidence_bound.sql" import may_reach %}
SELECT c.id, c.root, c.items, c.n
FROM {{ nodes }} AS c
{% if containing %}
JOIN {{ roots }} AS r ON r.id = c.root
{% endif %}
WHERE {{ may_reach(confidence, floor, "c.x_only", "c.n") }}
{% if containing %}
    AND {{ contains_any(together("r.items", "c.items"), containing) }}
{% endif %}
