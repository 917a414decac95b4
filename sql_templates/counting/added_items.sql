-- The items that some node adds to its root.
-- In: items, nodes(item). Out: the columns of items.
SELECT * FROM {{ items }} WHERE i IN (SELECT item FROM {{ nodes }})
