-- The other items in baskets that hold a whole secret. With one more item, a rule's right side lies within
-- the secret, so the item must be in most of those baskets. Repeated lines only let too many through.
-- In: secrets, held, source(tid, item), names. Out: id, name, companion (whether it may be in most).
WITH whole AS (
    SELECT h.id, h.tid
    FROM {{ held }} AS h JOIN {{ secrets }} AS s ON s.id = h.id
    WHERE s.extra > 0 AND h.mask = (1 << {{ sql.size("s.names") }}) - 1
)
SELECT b.id, b.name, 2 * b.n > w.n AS companion
FROM (
    SELECT b.id, n.name, sum(b.n) AS n
    FROM (
        SELECT w.id, s.item, count(*) AS n FROM {{ source }} AS s JOIN whole AS w ON w.tid = s.tid GROUP BY w.id, s.item
    ) AS b
    JOIN {{ names }} AS n ON n.item = b.item
    GROUP BY b.id, n.name
) AS b
JOIN (SELECT id, count(*) AS n FROM whole GROUP BY id) AS w ON w.id = b.id
JOIN {{ secrets }} AS s ON s.id = b.id
WHERE b.n >= 2 AND b.name IS NOT NULL AND NOT array_contains(s.names, b.name)
