-- The size of the largest itemset.
-- In: itemsets(items). Out: that size, or 1 if there is none.
SELECT coalesce(max({{ sql.size("items") }}), 1) FROM {{ itemsets }} AS s
