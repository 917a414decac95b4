-- The rows to insert, by name.
-- In: incoming(t, i, cells), numbers(t, tid), names. Out: tid, name, cells.
SELECT b.tid, n.name, l.cells
FROM {{ incoming }} AS l JOIN {{ numbers }} AS b ON b.t = l.t LEFT JOIN {{ names }} AS n ON n.i = l.i
ORDER BY b.tid, n.name, l.cells
