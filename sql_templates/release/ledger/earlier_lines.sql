-- What the earlier baskets held when they went out. Only an added line can stand twice, with its repeats.
-- In: lines, earlier(id, t). Out: t, i.
SELECT e.t, l.i
FROM (
    SELECT id, i FROM {{ lines }} AS l WHERE kind = 'kept'
    UNION ALL
    SELECT DISTINCT id, i FROM {{ lines }} AS l WHERE kind = 'added'
) AS l
JOIN {{ earlier }} AS e ON e.id = l.id
