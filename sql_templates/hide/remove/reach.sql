-- How far removals could lower each frequent itemset, and whether it gives a secret away, so is no loss.
-- In: sides, cuts(i, most), secrets(items). Out: id, items, n, reach, exempt.
WITH members AS (
    SELECT id, {{ sql.unnest("items") }} AS i FROM {{ sides }} AS s
), reached AS (
    SELECT m.id, sum(c.most) AS reach FROM members AS m JOIN {{ cuts }} AS c ON c.i = m.i GROUP BY m.id
), exempt AS (
    SELECT DISTINCT m.id
    FROM members AS m
    JOIN (SELECT items, {{ sql.unnest("items") }} AS i FROM {{ secrets }} AS s) AS s ON s.i = m.i
    GROUP BY m.id, s.items
    HAVING count(*) = {{ sql.size("s.items") }}
)
SELECT s.id, s.items, s.n, {{ sql.cast("coalesce(r.reach, 0)", "bigint") }} AS reach, e.id IS NOT NULL AS exempt
FROM {{ sides }} AS s
LEFT JOIN reached AS r ON r.id = s.id
LEFT JOIN exempt AS e ON e.id = s.id
