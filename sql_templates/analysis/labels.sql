{# Let a user name an item by its label. #}
{% from "macros.sql" import item_key, item_name %}

-- name: item_labels
-- Every item of the source, with the label that results show for it, or NULL.
-- In: lines(tid, item), labels(item, label), spelling. Out: name, label.
SELECT min(name) AS name, min(label) AS label
FROM (
    SELECT {{ item_name("s.item", spelling) }} AS name, {{ sql.exact_text("l.label") }} AS label
    FROM (SELECT DISTINCT item FROM {{ lines }} AS lines WHERE tid IS NOT NULL) AS s
    LEFT JOIN {{ labels }} AS l ON l.item = s.item
) AS labelled
WHERE name IS NOT NULL
GROUP BY {{ item_key("name", spelling) }}

-- name: require_ids
-- Stop a script that was given a label to exclude: it excludes by id, and would silently leave the item in.
-- In: labels(name, label), wanted, spelling. Out: no rows, or an error.
SELECT {{ sql.fail("w.name || ' is a label. A script needs the id: ' || l.name") }} AS name
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS w
JOIN {{ labels }} AS l ON {{ item_key("w.name", spelling) }}
    IN ({{ item_key("l.label", spelling) }}, {{ item_key("l.label || ' [' || l.name || ']'", spelling) }})
WHERE {{ item_key("w.name", spelling) }} NOT IN (SELECT {{ item_key("name", spelling) }} FROM {{ labels }} AS l)
