-- The commonest items, as itemsets.
-- In: items, top. Out: id, items, n, grp, n_baskets.
SELECT i AS id, {{ sql.list("i") }} AS items, n, grp, n_baskets FROM {{ items }} ORDER BY n DESC, name LIMIT {{ top }}
