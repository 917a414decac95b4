-- The baskets that hold each itemset of a level.
-- In: level, lines[, holders of the level before]. Out: id, name (its last), tid.
SELECT s.id, s.name, l.tid
FROM {{ lines }} AS l
{% if holders %}
JOIN {{ holders }} AS h ON h.tid = l.tid AND h.name < l.name
{% endif %}
JOIN {{ level }} AS s ON s.name = l.name{{ " AND s.parent = h.id" if holders }}
