-- Encoded baskets back as lines. A basket with no item keeps one row.
-- In: numbers(t, tid), lines(t, i, ...), names, carried (expressions on l and on basket_values v). Out: tid, item, the carried columns.
SELECT b.tid, i.name AS item{% for name, value in carried %}, {{ value }} AS {{ name | ident }}{% endfor %}

FROM {{ numbers }} AS b
LEFT JOIN {{ lines }} AS l ON l.t = b.t
LEFT JOIN {{ names }} AS i ON i.i = l.i
{% if carried %}
LEFT JOIN {{ basket_values }} AS v ON v.t = b.t
{% endif %}
