-- Itemsets with their counts and their group. One that is in no basket counts 0.
-- In: itemsets(id, items), counts(id, n), items. Out: id, items, n, grp, n_baskets.
SELECT s.id, s.items, coalesce(c.n, 0) AS n, i.grp, i.n_baskets
FROM {{ itemsets }} AS s
JOIN {{ items }} AS i ON i.i = {{ sql.at("s.items", 1) }}
LEFT JOIN {{ counts }} AS c ON c.id = s.id
