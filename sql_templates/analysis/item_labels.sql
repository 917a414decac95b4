-- Every item of the source, with the label that results show for it, or NULL.
-- In: lines(tid, item), labels(item, label), spelling. Out: name, label.
{% from "macros.sql" import item_key, item_name %}
SELECT min(name) AS name, min(label) AS label
FROM (
    SELECT {{ item_name("s.item", spelling) }} AS name, {{ sql.exact_text("l.label") }} AS label
    FROM (SELECT DISTINCT item FROM {{ lines }} AS lines WHERE tid IS NOT NULL) AS s
    LEFT JOIN {{ labels }} AS l ON l.item = s.item
) AS labelled
WHERE name IS NOT NULL
GROUP BY {{ item_key("name", spelling) }}
