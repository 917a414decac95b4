-- The itemsets of one size.
-- In: itemsets(items, ...), size. Out: the same columns.
SELECT * FROM {{ itemsets }} AS s WHERE {{ sql.size("items") }} = {{ size }}
