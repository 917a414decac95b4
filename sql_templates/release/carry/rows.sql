-- The source's rows under the encoded ids, with their further columns. A row that names no item has a NULL i.
-- In: source(tid, item, c0, ...), baskets, names, fields, unescaped (those that CSV escaped). Out: t, i, the fields.
{% from "macros.sql" import unescape_formula %}
SELECT b.t, n.i{% for field in fields %}, {{ unescape_formula("s." ~ field) if field in unescaped else "s." ~ field }} AS {{ field }}{% endfor %}

FROM {{ source }} AS s
JOIN {{ baskets }} AS b ON b.tid = s.tid
LEFT JOIN (SELECT i, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n ON n.item = s.item
