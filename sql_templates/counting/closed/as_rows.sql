-- Itemsets as baskets.
-- In: found(id, items). Out: t, i.
SELECT id - 1 AS t, {{ sql.unnest("items") }} AS i FROM {{ found }}
