-- All baskets that hold each itemset of a level, with or without a root.
-- In: level, lines, names[, holders of the level before]. Out: id, tid.
{% from "audit/macros.sql" import named_lines %}
SELECT s.id, l.tid
FROM (SELECT DISTINCT id, grp, parent, name FROM {{ level }}) AS s
JOIN {{ named_lines(lines, names) }} AS l ON l.name = s.name AND l.grp = s.grp
{% if holders %}
JOIN {{ holders }} AS h ON h.id = s.parent AND h.tid = l.tid
{% endif %}
