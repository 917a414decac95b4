-- The itemsets tried, and those with a split whose supports are within a factor of two.
-- In: splits(whole, x, y), sides. Out: candidates, prequalified.
SELECT count(DISTINCT s.whole) AS candidates,
    count(DISTINCT CASE WHEN greatest(x.n, y.n) < 2 * least(x.n, y.n) THEN s.whole END) AS prequalified
FROM {{ splits }} AS s
JOIN {{ sides }} AS x ON x.id = s.x
JOIN {{ sides }} AS y ON y.id = s.y
