-- The item that each stored value stands for.
-- In: source(tid, item). Out: item, name.
{% from "macros.sql" import is_item, item_key, item_name %}
SELECT item, {{ item_key("name", spelling) }} AS name
FROM (
    SELECT item, {{ item_name("item", spelling) }} AS name
    FROM (SELECT DISTINCT item FROM {{ source }} AS s WHERE tid IS NOT NULL) AS s
) AS s
WHERE {{ is_item("name", spelling) }}
