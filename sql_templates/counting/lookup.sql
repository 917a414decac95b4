-- The ids of some named items.
-- In: names, wanted (a list of names), spelling. Out: wanted name, i.
{% from "macros.sql" import item_key %}
SELECT w.name, i.i
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS w
JOIN {{ names }} AS i ON {{ item_key("i.name", spelling) }} = {{ item_key("w.name", spelling) }}
