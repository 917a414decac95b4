-- The lines of some baskets as they stand after the moves so far, each with its item's role.
-- In: lines(t, i), moves(origin, t, i), baskets(t), roles. Out: t, i, origin, unit, attribute, fixed.
SELECT l.t, l.i, l.origin, r.unit, r.attribute, coalesce(r.fixed, FALSE) AS fixed
FROM (
    SELECT t, i, t AS origin FROM {{ lines }} AS l
    WHERE t IN (SELECT t FROM {{ baskets }} AS b)
        AND NOT EXISTS (SELECT 1 FROM {{ moves }} AS m WHERE m.origin = l.t AND m.i = l.i)
    UNION ALL
    SELECT t, i, origin FROM {{ moves }} AS m WHERE t IN (SELECT t FROM {{ baskets }} AS b)
) AS l
LEFT JOIN {{ roles }} AS r ON r.i = l.i
