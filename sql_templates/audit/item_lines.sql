-- The lines of items that are frequent together with a secret item; `marked` baskets hold that item.
-- In: lines, baskets, item, floor. Out: tid, name, marked.
{% from "macros.sql" import item_key, min_count %}
WITH marked AS (
    SELECT DISTINCT tid FROM {{ lines }} AS l WHERE name = {{ item_key(item | literal, spelling) }}
), frequent AS (
    SELECT l.name FROM {{ lines }} AS l JOIN marked AS m ON m.tid = l.tid
    GROUP BY l.name
    HAVING count(DISTINCT l.tid) >= (SELECT {{ min_count(floor, "n") }} FROM {{ baskets }})
)
SELECT DISTINCT l.tid, l.name, m.tid IS NOT NULL AS marked
FROM {{ lines }} AS l LEFT JOIN marked AS m ON m.tid = l.tid
WHERE l.name IN (SELECT name FROM frequent)
