-- The item that each stored value stands for, or NULL.
-- In: source(tid, item). Out: item, name.
{% from "macros.sql" import is_item, item_key, item_name %}
SELECT item, CASE WHEN {{ is_item("name", spelling) }} THEN {{ item_key("name", spelling) }} END AS name
FROM (
    SELECT item, {{ item_name("item", spelling) }} AS name
    FROM (SELECT DISTINCT item FROM {{ source }} AS s WHERE tid IS NOT NULL) AS s
) AS s
