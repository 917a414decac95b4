-- The first few itemsets, or all, as baskets.
-- In: found(id, items), n_longest. Out: t, i.
SELECT id AS t, {{ sql.unnest("items") }} AS i FROM {{ found }}{{ " WHERE id < %d" % n_longest if n_longest }}
