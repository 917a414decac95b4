-- The lines of a matrix, and one with no item for each empty row.
-- In: cells(tid, place), both from 0; height; names (of the columns, or none). Out: tid, item.
SELECT baskets.tid, {{ "%s[place + 1]" % (names | literal) if names else "place" }} AS item
FROM range({{ height }}) AS baskets (tid)
LEFT JOIN {{ cells }} AS cells ON cells.tid = baskets.tid
