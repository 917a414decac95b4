-- Encoded baskets back as lines. A basket with no item keeps one row.
-- In: data, numbers(t, tid). Out: tid, item.
SELECT b.tid, l.name AS item
FROM {{ numbers }} AS b
LEFT JOIN (SELECT l.t, i.name FROM {{ data.lines }} AS l JOIN {{ data.names }} AS i ON i.i = l.i) AS l ON l.t = b.t
{% if ordered %}
ORDER BY tid, item
{% endif %}
