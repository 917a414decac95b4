-- Each item replaced by its value in a lookup. Without one the line names no item, and its basket stays.
-- In: lines, found(item, label), grouped. Out: tid, item[, grp].
SELECT lines.tid, found.label AS item{{ ", lines.grp" if grouped }}
FROM {{ lines }} AS lines
LEFT JOIN {{ found }} AS found ON found.item = lines.item
