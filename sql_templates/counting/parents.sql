-- The nodes that some candidate is built on.
-- In: nodes, children, key (the column of children that holds a node's id). Out: the columns of nodes.
SELECT * FROM {{ nodes }} WHERE id IN (SELECT {{ key }} FROM {{ children }})
