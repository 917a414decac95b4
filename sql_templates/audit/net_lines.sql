-- Lines gained and lost, item by item. A release is shuffled, so edits that cancel cannot be seen.
-- In: before, after (both tables of items), spelling. Out: added, removed.
{% from "macros.sql" import item_key %}
SELECT coalesce(sum(greatest(change, 0)), 0), coalesce(sum(greatest(-change, 0)), 0)
FROM (
    SELECT sum(n) AS change
    FROM (SELECT name, n FROM {{ after }} UNION ALL SELECT name, -n FROM {{ before }}) AS i
    GROUP BY {{ item_key("name", spelling) }}
) AS d
