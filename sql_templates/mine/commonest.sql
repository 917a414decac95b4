-- In: data.items. Out: id, items, n, grp, n_baskets, for the commonest items.
SELECT i AS id, {{ sql.list("i") }} AS items, n, grp, n_baskets FROM {{ data.items }} ORDER BY n DESC, name LIMIT {{ top }}
