-- In: data.items, the wanted names. Out: wanted name, i.
{% from "macros.sql" import item_key %}
SELECT w.name, i.i
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS w
JOIN {{ data.items }} AS i ON {{ item_key("i.name", data.spelling) }} = {{ item_key("w.name", data.spelling) }}
