-- The line by which each inserted basket finds its donors: one of a secret item if it has one, or else any.
-- In: added(t, i), first (new basket), secret (ids), salt. Out: t, i, draw (0 and 1).
SELECT t, i, {{ sql.unnest(sql.series(0, 1)) }} AS draw
FROM (
    SELECT t, i, row_number() OVER (
        PARTITION BY t ORDER BY array_contains({{ ([-1] + secret) | literal }}, i) DESC, {{ sql.luck(salt, "t", "i") }}
    ) AS choice
    FROM {{ added }} AS a WHERE t >= {{ first }}
) AS a
WHERE choice = 1
