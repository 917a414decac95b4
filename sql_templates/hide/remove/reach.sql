-- How far removals could lower each frequent itemset. It is `exempt` if it holds the items of a secret, so is no
-- loss, and `hidden` if that secret is an item or itemset, so that none of its rules can be left either.
-- In: sides, removable(i, most), secrets(items, hidden). Out: id, items, n, reach, exempt, hidden.
WITH members AS (
    SELECT id, {{ sql.unnest("items") }} AS i FROM {{ sides }} AS s
), reached AS (
    SELECT m.id, sum(c.most) AS reach FROM members AS m JOIN {{ removable }} AS c ON c.i = m.i GROUP BY m.id
), held AS (
    SELECT m.id, s.hidden
    FROM members AS m
    JOIN (SELECT items, hidden, {{ sql.unnest("items") }} AS i FROM {{ secrets }} AS s) AS s ON s.i = m.i
    GROUP BY m.id, s.items, s.hidden
    HAVING count(*) = {{ sql.size("s.items") }}
)
SELECT s.id, s.items, s.n, {{ sql.cast("coalesce(r.reach, 0)", "bigint") }} AS reach,
    e.id IS NOT NULL AS exempt, coalesce(e.hidden, FALSE) AS hidden
FROM {{ sides }} AS s
LEFT JOIN reached AS r ON r.id = s.id
LEFT JOIN (SELECT id, bool_or(hidden) AS hidden FROM held GROUP BY id) AS e ON e.id = s.id
