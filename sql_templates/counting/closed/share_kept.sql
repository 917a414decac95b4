-- How dense the data is.
-- In: nodes (a first level), roots. Out: the share of its root's baskets that a node keeps, over all nodes.
SELECT coalesce(sum(c.n) / sum(r.n), 0) FROM {{ nodes }} AS c JOIN {{ roots }} AS r ON r.id = c.root
