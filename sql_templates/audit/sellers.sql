-- The commonest items.
-- In: items, spelling, how_many. Out: i, name (as the recount compares it), n.
{% from "macros.sql" import item_key %}
SELECT i, {{ item_key("name", spelling) }} AS name, n FROM {{ items }} AS i WHERE n > 0 ORDER BY n DESC, 2 LIMIT {{ how_many }}
