-- Give each item a number, so that all its stored spellings count as one.
-- In: spellings(item, name). Out: stored, name, item (NULL for a value that names no item).
SELECT item AS stored, name, CASE WHEN name IS NOT NULL THEN {{ sql.cast("dense_rank() OVER (ORDER BY name)", "int") }} END AS item
FROM {{ spellings }} AS s
