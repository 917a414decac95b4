-- The other items in baskets that hold a whole secret. With one more item, a rule's right side lies within
-- the secret, so the item must be a companion: one that is in most of those baskets.
-- In: secrets, held, lines, names. Out: id, grp, item, name, companion.
WITH whole AS (
    SELECT h.id, h.tid
    FROM {{ held }} AS h JOIN {{ secrets }} AS s ON s.id = h.id
    WHERE s.extra > 0 AND h.mask = (1 << {{ sql.size("s.names") }}) - 1
)
SELECT b.id, s.grp, b.item, n.name, 2 * b.n > w.n AS companion
FROM (SELECT w.id, l.item, count(*) AS n FROM {{ lines }} AS l JOIN whole AS w ON w.tid = l.tid GROUP BY w.id, l.item) AS b
JOIN {{ names }} AS n ON n.item = b.item
JOIN (SELECT id, count(*) AS n FROM whole GROUP BY id) AS w ON w.id = b.id
JOIN {{ secrets }} AS s ON s.id = b.id
WHERE b.n >= 2 AND NOT array_contains(s.names, n.name)
