-- Each group's size and its place in a listing: numbers in their own order, so that month 2 comes before month 10.
-- In: baskets(grp). Out: grp, n_baskets, place.
SELECT grp, count(*) AS n_baskets, row_number() OVER (ORDER BY TRY_CAST(grp AS DOUBLE) NULLS LAST, grp) AS place
FROM {{ baskets }} AS b
GROUP BY grp
