-- Stop a script that was given a label to exclude: it excludes by id, and would silently leave the item in.
-- In: labels(name, label), wanted, spelling. Out: no rows, or an error.
{% from "macros.sql" import item_key %}
SELECT {{ sql.fail("w.name || ' is a label. A script needs the id: ' || l.name") }} AS name
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS w
JOIN {{ labels }} AS l ON {{ item_key("w.name", spelling) }}
    IN ({{ item_key("l.label", spelling) }}, {{ item_key("l.label || ' [' || l.name || ']'", spelling) }})
WHERE {{ item_key("w.name", spelling) }} NOT IN (SELECT {{ item_key("name", spelling) }} FROM {{ labels }} AS l)
