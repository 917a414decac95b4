-- In: meeting, met(root, item, n). Out: id, root, parent, item, items, n, need, strays.
{% from "macros.sql" import with_ids %}
{% from "counting/partners.sql" import may_join %}
{% call with_ids() %}
SELECT m.root, m.root AS parent, m.item, {{ sql.list("m.item") }} AS items,
    least(m.n, r.n, u.n) AS n, r.need, u.head & ~coalesce(h.bits, {{ sql.no_bits() }}) AS strays
FROM {{ met }} AS m
JOIN {{ meeting.roots.table }} AS r ON r.id = m.root
JOIN {{ meeting.data.items }} AS u ON u.i = m.item
LEFT JOIN (SELECT id, bits FROM {{ meeting.roots.covers }} AS c WHERE block = 0) AS h ON h.id = m.root
WHERE m.n >= r.need AND {{ may_join(meeting.partners) }} AND NOT array_contains(r.items, m.item)
{% endcall %}
