-- Items as itemsets.
-- In: items. Out: id, items, n, grp, n_baskets.
SELECT i AS id, {{ sql.list("i") }} AS items, n, grp, n_baskets FROM {{ items }} AS i
