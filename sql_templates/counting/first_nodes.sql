-- In: met(root, item, n), roots, data.items. Out: id, root, parent, item, items, n, need, head.
SELECT {{ sql.row_id() }} AS id, m.root, m.root AS parent, m.item, {{ sql.list("m.item") }} AS items,
    least(m.n, u.n) AS n, r.need, u.head
FROM {{ met }} AS m
JOIN {{ roots }} AS r ON r.id = m.root
JOIN {{ data.items }} AS u ON u.i = m.item
WHERE NOT array_contains(r.items, m.item)
