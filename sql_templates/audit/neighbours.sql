-- The other items in baskets that hold a whole secret. With one more item, a rule's right side lies within
-- the secret, so the item must be in most of those baskets. Repeated lines only let too many through.
-- In: secrets, held, lines. Out: id, name, companion (whether it may be in most).
WITH whole AS (
    SELECT h.id, h.tid, s.names
    FROM {{ held }} AS h JOIN {{ secrets }} AS s ON s.id = h.id
    WHERE s.extra > 0 AND h.mask = (1 << {{ sql.size("s.names") }}) - 1
)
SELECT b.id, b.name, 2 * b.n > w.n AS companion
FROM (
    SELECT w.id, l.name, count(*) AS n
    FROM {{ lines }} AS l JOIN whole AS w ON w.tid = l.tid
    WHERE NOT array_contains(w.names, l.name)
    GROUP BY w.id, l.name
) AS b
JOIN (SELECT id, count(*) AS n FROM whole GROUP BY id) AS w ON w.id = b.id
WHERE b.n >= 2
