-- First level, for a few roots: one pass over the lines.
-- In: lines(t, i), occurrences(t, i = root), usable. Out: root, item, n.
SELECT o.i AS root, l.i AS item, count(*) AS n
FROM {{ lines }} AS l JOIN {{ occurrences }} AS o ON o.t = l.t
WHERE l.i IN (SELECT i FROM {{ usable }} AS u)
GROUP BY o.i, l.i
