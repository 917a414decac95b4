-- The splits of frequent itemsets with a secret item, the most confident first. One item on the right is
-- enough: a rule that holds still does with its right side cut down to one item, the secret if it is there.
-- In: sides and links (a lattice), secrets(items: one each), most. Out: items, y (one item), n_both, n_x.
SELECT s.items, l.item AS y, s.n AS n_both, l.n_rest AS n_x
FROM {{ links }} AS l
JOIN {{ sides }} AS s ON s.id = l.id
WHERE l.rest <> -1
    AND l.id IN (SELECT id FROM {{ links }} AS m WHERE item IN (SELECT {{ sql.at("items", 1) }} FROM {{ secrets }} AS s))
ORDER BY {{ sql.cast("s.n", "double") }} / l.n_rest DESC, s.items, l.item
LIMIT {{ most }}
