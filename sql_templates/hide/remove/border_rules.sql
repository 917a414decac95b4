-- The rules, and the near misses, whose confidence is likeliest to cross its threshold.
-- In: risks, reach, most. Out: whole, x, n_whole, n_left, with lists for itemsets.
SELECT w.items AS whole, l.items AS x, w.n AS n_whole, l.n AS n_left
FROM {{ risks }} AS r
JOIN {{ reach }} AS w ON w.id = r.whole
JOIN {{ reach }} AS l ON l.id = r.x
WHERE r.risk <= 1
ORDER BY r.risk, w.items, l.items
LIMIT {{ most }}
