-- Which of a secret's items each basket holds: bit k of `mask` stands for name k + 1.
-- In: secrets, lines. Out: id, tid, mask.
SELECT s.id, l.tid, bit_or(s.mask) AS mask
FROM {{ lines }} AS l
JOIN (
    SELECT id, name, 1 << ({{ sql.cast("array_position(names, name)", "int") }} - 1) AS mask
    FROM (SELECT id, names, {{ sql.unnest("names") }} AS name FROM {{ secrets }} AS s) AS s
) AS s ON s.name = l.name
GROUP BY s.id, l.tid
