-- The baskets in any of the bitmaps.
-- In: covers(id, block, bits). Out: id, block, bits, as one bitmap.
SELECT 0 AS id, block, bit_or(bits) AS bits FROM {{ covers }} AS c GROUP BY block
