-- The names of encoded items, as the recount compares them.
-- In: names(i, name), spelling. Out: item, name.
{% from "macros.sql" import item_key %}
SELECT i AS item, {{ item_key("name", spelling) }} AS name FROM {{ names }} AS n
