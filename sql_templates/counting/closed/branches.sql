-- The children that the search branches on: those that lose some of their parent's baskets.
-- In: parents (from absorb.sql), children. Out: the columns of children, items, parent_checksum.
SELECT c.*, array_append(p.items, c.item) AS items, p.checksum AS parent_checksum
FROM {{ children }} AS c JOIN {{ parents }} AS p ON p.id = c.parent
WHERE c.n < p.n
