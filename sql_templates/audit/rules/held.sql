-- Which of a secret's items each basket holds: bit k of `mask` stands for name k + 1.
-- In: secrets, lines, names. Out: id, tid, mask.
SELECT s.id, l.tid, bit_or(s.mask) AS mask
FROM {{ lines }} AS l
JOIN (
    SELECT s.id, s.grp, n.item, 1 << ({{ sql.cast("array_position(s.names, s.name)", "int") }} - 1) AS mask
    FROM (SELECT id, grp, names, {{ sql.unnest("names") }} AS name FROM {{ secrets }} AS s) AS s
    JOIN {{ names }} AS n ON n.name = s.name
) AS s ON s.item = l.item AND s.grp = l.grp
GROUP BY s.id, l.tid
