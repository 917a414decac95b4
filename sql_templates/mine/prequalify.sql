-- Algorithm 1, step 3: keep the splits whose sides' supports are within a factor of two. A coherent rule has more
-- than half of each side's baskets in common, so no other split can be one, and the joint count is not needed yet.
-- In: splits(whole, x, y), supports(items, n, grp, n_baskets). Out: items, x, y, n_x, n_y, grp, n_baskets.
SELECT s.whole AS items, s.x, s.y, x.n AS n_x, y.n AS n_y, x.grp, x.n_baskets
FROM {{ splits }} AS s
JOIN {{ supports }} AS x ON x.items = s.x
JOIN {{ supports }} AS y ON y.items = s.y
WHERE greatest(x.n, y.n) < 2 * least(x.n, y.n)
