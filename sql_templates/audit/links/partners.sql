-- What a recommender would choose from, for the items of the listed pairs. It passes over rare items: those on
-- fewer than 20 baskets, or in small data, on fewer than one in 250.
-- In: listed, joint_counts, totals, subjects. Out: item (one key for grp and a), grp, a, partner, n_both, n_item, n_partner.
WITH shown AS (
    SELECT grp, a, b, n_baskets FROM {{ listed }} UNION SELECT grp, b, a, n_baskets FROM {{ listed }}
)
SELECT j.a || ':' || j.grp AS item, j.grp, j.a, j.b AS partner, j.n_both, a.n AS n_item, b.n AS n_partner
FROM {{ joint_counts }} AS j
JOIN (SELECT DISTINCT grp, a, n_baskets FROM shown) AS i ON i.grp = j.grp AND i.a = j.a
JOIN {{ totals }} AS a ON a.grp = j.grp AND a.item = j.a
JOIN {{ totals }} AS b ON b.grp = j.grp AND b.item = j.b
LEFT JOIN shown AS s ON s.grp = j.grp AND s.a = j.a AND s.b = j.b
WHERE s.a IS NOT NULL
    OR j.b >= 0 AND b.n >= least(20, i.n_baskets / 250) AND NOT EXISTS (
        SELECT 1 FROM {{ subjects }} AS x JOIN {{ subjects }} AS y ON y.term = x.term WHERE x.item < 0 AND x.item = j.a AND y.item = j.b
    )
