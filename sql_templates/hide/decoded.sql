-- Encoded baskets back as lines. A basket with no item keeps one row.
-- In: data, numbers(t, tid). Out: tid, item.
SELECT b.tid, i.name AS item
FROM {{ numbers }} AS b
LEFT JOIN {{ data.lines }} AS l ON l.t = b.t
LEFT JOIN {{ data.names }} AS i ON i.i = l.i
