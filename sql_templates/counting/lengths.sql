-- How long the baskets are.
-- In: baskets, lines(t, i). Out: the shortest, median, mean and longest length, and the empty baskets.
SELECT min(n), percentile_disc(0.5) WITHIN GROUP (ORDER BY n), avg(n), max(n), count(CASE WHEN n = 0 THEN 1 END)
FROM (
    SELECT coalesce(l.n, 0) AS n
    FROM {{ baskets }} AS b LEFT JOIN (SELECT t, count(*) AS n FROM {{ lines }} AS l GROUP BY t) AS l ON l.t = b.t
) AS b
