-- The nodes that some candidate extends.
-- In: nodes, children(parent). Out: id, parent, item.
SELECT id, parent, item FROM {{ nodes }} WHERE id IN (SELECT parent FROM {{ children }})
