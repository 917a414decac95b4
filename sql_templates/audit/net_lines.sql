-- Lines gained and lost, item by item. A release is shuffled, so edits that cancel cannot be seen.
-- In: before.items, after.items. Out: added, removed.
{% from "macros.sql" import item_key %}
SELECT coalesce(sum(greatest(change, 0)), 0), coalesce(sum(greatest(-change, 0)), 0)
FROM (
    SELECT sum(n) AS change
    FROM (SELECT name, n FROM {{ after.items }} UNION ALL SELECT name, -n FROM {{ before.items }}) AS i
    GROUP BY {{ item_key("name", before.spelling) }}
) AS d
