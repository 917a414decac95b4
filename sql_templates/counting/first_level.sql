-- The pairs that may share enough baskets, as the nodes of a growth.
-- In: pairs(root, item, n), roots, root_covers, items, partners. Out: id, root, parent, item, items, n, need, x_only.
{% from "macros.sql" import with_ids %}
{% from "counting/pairs/partners.sql" import may_join %}
{% call with_ids() %}
SELECT m.root, m.root AS parent, m.item, {{ sql.list("m.item") }} AS items,
    least(m.n, r.n, u.n) AS n, r.need, u.first_word & ~coalesce(h.bits, {{ sql.no_bits() }}) AS x_only
FROM {{ pairs }} AS m
JOIN {{ roots }} AS r ON r.id = m.root
JOIN {{ items }} AS u ON u.i = m.item
LEFT JOIN (SELECT id, bits FROM {{ root_covers }} AS c WHERE block = 0) AS h ON h.id = m.root
WHERE m.n >= r.need AND {{ may_join(partners) }} AND NOT array_contains(r.items, m.item)
{% endcall %}
