-- Each item replaced by its value in a lookup. Without one the line names no item, and its basket stays.
-- In: lines, found(item, label), rest (the other columns of the lines). Out: tid, item and those.
SELECT lines.tid, found.label AS item{% for name in rest %}, lines.{{ name }}{% endfor %}

FROM {{ lines }} AS lines
LEFT JOIN {{ found }} AS found ON found.item = lines.item
