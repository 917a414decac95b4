-- In: itemsets. Out: id, items, n (the baskets that lack some of the items), grp, n_baskets.
SELECT id, items, n_baskets - n AS n, grp, n_baskets FROM {{ itemsets }} AS s
