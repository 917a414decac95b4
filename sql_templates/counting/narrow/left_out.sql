-- How common an item can be and still have no bitmap.
-- In: names, items. Out: the most rows of such an item.
SELECT coalesce(max(n_rows), 0) FROM {{ names }} WHERE i NOT IN (SELECT i FROM {{ items }})
