-- How many baskets each bitmap holds. An empty one may have no row.
-- In: covers(id, block, bits). Out: id, n.
SELECT id, {{ sql.cast("sum(" ~ sql.bit_count("bits") ~ ")", "bigint") }} AS n
FROM {{ covers }} AS c
GROUP BY id
