-- Itemsets counted by the baskets that lack some of their items.
-- In: itemsets. Out: id, items, n, grp, n_baskets.
SELECT id, items, n_baskets - n AS n, grp, n_baskets FROM {{ itemsets }} AS s
