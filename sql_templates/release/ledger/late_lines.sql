-- The lines that corrected baskets have gained since they went out.
-- In: lines, repeated, source(t, i). Out: t, i.
SELECT s.t, s.i
FROM {{ source }} AS s JOIN {{ repeated }} AS r ON r.t = s.t
WHERE r.corrected AND NOT EXISTS (SELECT 1 FROM {{ lines }} AS l WHERE l.id = r.id AND l.i = s.i)
