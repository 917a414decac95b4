-- The pairs that met their root's need, to be kept for later searches.
-- In: pairs, roots. Out: root, item, n.
SELECT p.root, p.item, p.n FROM {{ pairs }} AS p JOIN {{ roots }} AS r ON r.id = p.root WHERE p.n >= r.need
