-- The commonest label of each item, since descriptions vary from line to line.
-- In: table, item, label. Out: item, label.
{% from "load/macros.sql" import stored, text %}
SELECT item, {{ sql.at(sql.collect("label", "-n, label"), 1) }} AS label
FROM (
    SELECT item, label, count(*) AS n
    FROM (SELECT {{ stored(item.name | ident, item.kind) }} AS item, {{ text(label) }} AS label FROM {{ table }} AS source)
    GROUP BY item, label
)
WHERE item IS NOT NULL AND label IS NOT NULL
GROUP BY item
