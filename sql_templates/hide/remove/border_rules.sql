-- The rules, and the near misses, whose confidence is likeliest to cross its threshold.
-- In: risks, reach, most. Out: items, x, y (lists of ids), n_both, n_x.
SELECT w.items, x.items AS x, y.items AS y, w.n AS n_both, x.n AS n_x
FROM {{ risks }} AS r
JOIN {{ reach }} AS w ON w.id = r.whole
JOIN {{ reach }} AS x ON x.id = r.x
JOIN {{ reach }} AS y ON y.id = r.y
WHERE r.risk <= 1
ORDER BY r.risk, w.items, x.items
LIMIT {{ most }}
