-- The number of baskets in each slice.
-- In: baskets(grp). Out: grp, n.
SELECT grp, count(*) AS n FROM {{ baskets }} AS b GROUP BY grp
