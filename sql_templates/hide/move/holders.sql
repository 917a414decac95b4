-- Every basket that holds a unit to be dealt.
-- In: lines(t, i), roles, seats. Out: unit, t, attempt.
SELECT DISTINCT r.unit, l.t, 0 AS attempt
FROM {{ lines }} AS l JOIN {{ roles }} AS r ON r.i = l.i
WHERE r.unit IS NOT NULL AND l.t IN (SELECT t FROM {{ seats }} AS s)
