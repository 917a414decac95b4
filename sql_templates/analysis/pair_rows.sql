-- How many rows `pairs` would group: for each line of an asked item, the lines of its basket.
-- In: lines(t, i), asked(i). Out: the count.
SELECT coalesce(sum(n_asked * n), 0)
FROM (
    SELECT count(*) AS n, count(s.i) AS n_asked
    FROM {{ lines }} AS l LEFT JOIN (SELECT DISTINCT i FROM {{ asked }} AS s) AS s ON s.i = l.i
    GROUP BY l.t
) AS b
