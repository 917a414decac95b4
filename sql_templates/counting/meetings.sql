-- How often a root meets a usable item, and the baskets where that happens most.
-- In: occurrences(t, i), roots, universe, data. Out: tid, its usable items, meetings in all baskets.
WITH held AS (
    SELECT t, count(*) AS n FROM {{ occurrences }} AS o WHERE i IN (SELECT id FROM {{ roots }}) GROUP BY t
), usable AS (
    SELECT t, count(*) AS n FROM {{ data.rows }} AS r
    WHERE i IN (SELECT i FROM {{ universe }} AS u WHERE n >= (SELECT min(need) FROM {{ roots }}))
    GROUP BY t
), longest AS (
    SELECT t, n FROM usable ORDER BY n DESC, t LIMIT 3
)
SELECT b.tid, l.n, (SELECT sum(h.n * u.n) FROM held AS h JOIN usable AS u ON u.t = h.t)
FROM longest AS l JOIN {{ data.baskets }} AS b ON b.t = l.t
ORDER BY l.n DESC, l.t
