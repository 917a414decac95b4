-- Taking `item` out of itemset `id` leaves itemset `rest`; -1 is the empty set.
-- In: sides(id, items, n), closed under subsets. Out: id, item, rest, n_rest.
SELECT s.id, s.item, coalesce(r.id, -1) AS rest, r.n AS n_rest
FROM (
    SELECT id, item, {{ sql.filter("items", "other", "other <> item") }} AS items
    FROM (SELECT id, items, {{ sql.unnest("items") }} AS item FROM {{ sides }}) AS s
) AS s
LEFT JOIN {{ sides }} AS r ON r.items = s.items
