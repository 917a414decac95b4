-- In: rules(x, y, n_both) with lists for sides, sides. Out: x, y, n_both, with ids for sides.
SELECT x.id AS x, y.id AS y, r.n_both
FROM {{ rules }} AS r
JOIN {{ sides }} AS x ON x.items = r.x
JOIN {{ sides }} AS y ON y.items = r.y
