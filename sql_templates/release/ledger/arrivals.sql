-- The lines that the repeated baskets got, with the basket that each came from if that is here too. A line that has
-- since been deleted or filtered out of its first basket, or whose whole item has, does not go out again.
-- In: lines, repeated, source(t, i). Out: origin, t, i.
SELECT DISTINCT o.t AS origin, r.t, l.i
FROM {{ lines }} AS l
JOIN {{ repeated }} AS r ON r.id = l.id
LEFT JOIN {{ repeated }} AS o ON o.id = l.origin
LEFT JOIN {{ source }} AS s ON s.t = o.t AND s.i = l.i
LEFT JOIN (SELECT DISTINCT i FROM {{ source }} AS s) AS sold ON sold.i = l.i
CROSS JOIN (SELECT count(CASE WHEN corrected THEN 1 END) AS n FROM {{ repeated }} AS r) AS corrections
WHERE l.kind = 'added' AND (s.t IS NOT NULL OR o.t IS NULL AND (sold.i IS NOT NULL OR corrections.n = 0))
