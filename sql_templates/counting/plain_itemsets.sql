-- In: itemsets. Out: items, n, grp, n_baskets.
SELECT items, n, grp, n_baskets FROM {{ itemsets }} AS s
