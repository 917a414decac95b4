-- The lines that the repeated baskets got, with the basket that each came from if that is here too.
-- In: lines, repeated. Out: origin, t, i.
SELECT DISTINCT o.t AS origin, r.t, l.i
FROM {{ lines }} AS l JOIN {{ repeated }} AS r ON r.id = l.id LEFT JOIN {{ repeated }} AS o ON o.id = l.origin
WHERE l.kind = 'added'
