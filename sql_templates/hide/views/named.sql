-- A recount's baskets by name, to be encoded afresh for a hider. An empty basket keeps one row.
-- In: baskets(tid), lines(tid, item), names(item, name). Out: tid, item.
SELECT b.tid, n.name AS item
FROM {{ baskets }} AS b LEFT JOIN {{ lines }} AS l ON l.tid = b.tid LEFT JOIN {{ names }} AS n ON n.item = l.item
