-- The candidates that are in enough baskets.
-- In: candidates, counts(id, n). Out: id, root, parent, item, items, n, need, x_only.
SELECT c.id, c.root, c.parent, c.item, c.items, k.n, c.need, c.x_only
FROM {{ candidates }} AS c
JOIN {{ counts }} AS k ON k.id = c.id
WHERE k.n >= c.need
