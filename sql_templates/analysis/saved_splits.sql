-- The saved rules in each group that has the items of their left side. y is NULL where it lacks one of the right side's.
-- In: rules(place, x, y, negative), itemsets(id, named, grp). Out: place, grp, negative, x, y (ids in itemsets).
SELECT r.place, x.grp, r.negative, x.id AS x, y.id AS y
FROM {{ rules }} AS r
JOIN {{ itemsets }} AS x ON x.named = r.x
LEFT JOIN {{ itemsets }} AS y ON y.named = r.y AND y.grp = x.grp
