-- In: itemsets. Out: items, n.
SELECT items, n FROM {{ itemsets }} AS s ORDER BY items
