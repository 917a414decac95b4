-- Rules with ids for sides, in place of lists of items.
-- In: rules(x, y, n_both), sides. Out: x, y, n_both.
SELECT x.id AS x, y.id AS y, r.n_both
FROM {{ rules }} AS r
JOIN {{ sides }} AS x ON x.items = r.x
JOIN {{ sides }} AS y ON y.items = r.y
