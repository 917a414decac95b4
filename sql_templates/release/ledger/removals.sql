-- The lines that the repeated baskets lost and did not get back, as far as they still hold them.
-- In: lines, repeated, arrivals, source(t, i). Out: t, i.
SELECT r.t, l.i
FROM {{ lines }} AS l JOIN {{ repeated }} AS r ON r.id = l.id JOIN {{ source }} AS s ON s.t = r.t AND s.i = l.i
WHERE l.kind = 'removed' AND NOT EXISTS (SELECT 1 FROM {{ arrivals }} AS a WHERE a.t = r.t AND a.i = l.i)
