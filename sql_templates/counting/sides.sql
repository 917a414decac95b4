-- Give itemsets ids, so that rules can refer to them by number.
-- In: itemsets(items, n, grp, n_baskets). Out: id, and the same.
SELECT {{ sql.small_id() }} AS id, items, n, grp, n_baskets FROM {{ itemsets }} AS s
