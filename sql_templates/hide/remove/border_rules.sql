-- The rules, and the near misses, whose confidence is likeliest to cross its threshold.
-- In: risks, reach, most. Out: items, x, y (lists of ids), n_both, n_x.
SELECT w.items, x_side.items AS x, y_side.items AS y, w.n AS n_both, x_side.n AS n_x
FROM {{ risks }} AS r
JOIN {{ reach }} AS w ON w.id = r.whole
JOIN {{ reach }} AS x_side ON x_side.id = r.x
JOIN {{ reach }} AS y_side ON y_side.id = r.y
WHERE r.risk <= 1
ORDER BY r.risk, w.items, x_side.items
LIMIT {{ most }}
