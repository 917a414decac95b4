-- The splits of frequent itemsets with a secret item, the most confident first. One item on the right is
-- enough: a rule that holds still does with its right side cut down to one item, the secret if it is there.
-- In: lattice, items, most. Out: whole, moved (the right side), n_whole, n_left.
SELECT s.items AS whole, l.item AS moved, s.n AS n_whole, l.n_rest AS n_left
FROM {{ lattice.links }} AS l
JOIN {{ lattice.sides }} AS s ON s.id = l.id
WHERE l.rest <> -1
    AND ({% for item in items %}{{ " OR " if not loop.first }}array_contains(s.items, {{ item }}){% endfor %})
ORDER BY {{ sql.cast("s.n", "double") }} / l.n_rest DESC, s.items, l.item
LIMIT {{ most }}
