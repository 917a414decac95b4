-- The baskets that hold each secret item. A category brings its items as further roots.
-- In: items (names), lines, names[, members]. Out: secret, root (the item's name), grp, tid.
{% from "macros.sql" import item_key %}
{% from "audit/macros.sql" import named_lines %}
WITH secret AS (
    SELECT secret, {{ item_key("secret", spelling) }} AS root FROM (SELECT {{ sql.unnest(items | literal) }} AS secret) AS s
), root AS (
    SELECT secret, root FROM secret
{% if members %}
    UNION ALL
    SELECT s.secret, m.name FROM secret AS s JOIN {{ members }} AS m ON m.category = s.root
{% endif %}
)
SELECT r.secret, r.root, l.grp, l.tid
FROM {{ named_lines(lines, names) }} AS l JOIN (SELECT min(secret) AS secret, root FROM root GROUP BY root) AS r ON r.root = l.name
