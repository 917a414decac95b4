-- First level, for a few roots: one pass over the lines.
-- In: meeting, occurrences(t, i = root). Out: root, item, n.
SELECT o.i AS root, l.i AS item, count(*) AS n
FROM {{ meeting.data.lines }} AS l JOIN {{ occurrences }} AS o ON o.t = l.t
WHERE l.i IN (SELECT i FROM {{ meeting.universe }} AS u)
GROUP BY o.i, l.i
