-- In: itemsets(items). Out: the size of the largest.
SELECT coalesce(max({{ sql.size("items") }}), 1) FROM {{ itemsets }} AS s
