-- The other items in those baskets. n_whole is how many hold the item with the whole secret.
-- In: secrets, held, lines. Out: id, name, mask, n, n_whole; only where n_whole is 2 or more.
SELECT * FROM (
    SELECT b.id, b.name, b.mask, b.n,
        sum(CASE WHEN b.mask = (1 << {{ sql.size("s.names") }}) - 1 THEN b.n END) OVER (PARTITION BY b.id, b.name) AS n_whole
    FROM (
        SELECT h.id, l.name, h.mask, count(DISTINCT l.tid) AS n
        FROM {{ lines }} AS l JOIN {{ held }} AS h ON h.tid = l.tid
        WHERE h.id IN (SELECT id FROM {{ secrets }} AS s WHERE extra > 0)
        GROUP BY h.id, l.name, h.mask
    ) AS b
    JOIN {{ secrets }} AS s ON s.id = b.id
    WHERE NOT array_contains(s.names, b.name)
) AS b
WHERE n_whole >= 2
