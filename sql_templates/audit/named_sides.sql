-- The sides of rules by name. Two data sets number their items differently, but share the keys of the names.
-- In: sides(id, items), items, spelling. Out: id, names, keys.
{% from "macros.sql" import item_key %}
SELECT id, names, {{ "array_sort(" ~ sql.transform("names", "name", item_key("name", spelling)) ~ ")" }} AS keys
FROM (
    SELECT s.id, array_sort(array_agg(i.name)) AS names
    FROM (SELECT id, {{ sql.unnest("items") }} AS i FROM {{ sides }} AS s) AS s
    JOIN {{ items }} AS i ON i.i = s.i
    GROUP BY s.id
) AS named
