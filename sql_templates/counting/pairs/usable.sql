-- The items that are common enough to join some root.
-- In: items, roots. Out: the columns of items.
SELECT * FROM {{ items }} AS u WHERE n >= (SELECT min(need) FROM {{ roots }})
