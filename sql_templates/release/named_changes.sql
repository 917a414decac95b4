-- Changed lines by name.
-- In: lines(t, i), numbers(t, tid), names. Out: tid, name.
SELECT b.tid, i.name
FROM {{ lines }} AS l JOIN {{ numbers }} AS b ON b.t = l.t JOIN {{ names }} AS i ON i.i = l.i
ORDER BY b.tid, i.name
