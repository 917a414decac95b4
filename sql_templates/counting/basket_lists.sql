-- Each basket as a list of the items common enough to matter.
-- In: lines(t, i), universe, roots. Out: t, items.
SELECT t, array_agg(i) AS items
FROM {{ lines }} AS l
WHERE i IN (SELECT i FROM {{ universe }} AS u WHERE n >= (SELECT min(need) FROM {{ roots }}))
GROUP BY t
