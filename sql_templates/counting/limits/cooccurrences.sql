-- A bound on the first level's pairs, from how often a root and a usable item share a basket.
-- In: occurrences(t, i = root), roots, rows(t, i), usable, each_counted. Out: that bound.
SELECT coalesce(sum(b.n / {{ "2" if each_counted else "greatest(2, r.need)" }}), 0)
FROM {{ occurrences }} AS o
JOIN {{ roots }} AS r ON r.id = o.i
JOIN (
    SELECT t, count(*) AS n FROM {{ rows }} AS r WHERE i IN (SELECT i FROM {{ usable }} AS u) GROUP BY t
) AS b ON b.t = o.t
