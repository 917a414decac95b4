-- The lines, and one for each category that a basket holds. To `replace` drops the lines of the categories' items.
-- In: lines(tid, item, grp), names (with the categories), members, replace. Out: tid, item, grp.
WITH member AS (
    SELECT i.item, c.item AS category
    FROM {{ members }} AS m JOIN {{ names }} AS i ON i.name = m.name JOIN {{ names }} AS c ON c.name = m.category
)
SELECT DISTINCT l.tid, m.category AS item, l.grp FROM {{ lines }} AS l JOIN member AS m ON m.item = l.item
UNION ALL
SELECT tid, item, grp FROM {{ lines }} AS l{{ " WHERE item NOT IN (SELECT item FROM member)" if replace }}
