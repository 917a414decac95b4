-- The roots as the first nodes of a search for closed itemsets.
-- In: roots. Out: id, items, n, parent_checksum.
SELECT id, items, n, {{ sql.no_bits() }} AS parent_checksum FROM {{ roots }}
