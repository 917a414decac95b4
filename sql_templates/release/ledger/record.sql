-- The ledger with this release added. docs/releases.md describes the columns.
-- In: header, batch, numbers(t, tid: its id), baskets(t, tid), lines(t, i) of the source, outgoing, incoming(t, i, cells),
--     arrivals, columns (names), names[, donors][, ledger, repeated, late].
-- Out: kind, id, batch, tid, item, origin, columns, cells, header.
{% macro row(kind, id=none, batch=none, tid=none, item=none, origin=none, columns=none, cells=none, header=none) -%}
{{ kind }} AS kind
{%- for name, value, type in [
    ("id", id, "bigint"), ("batch", batch, "int"), ("tid", tid, "text"), ("item", item, "text"), ("origin", origin, "bigint"),
    ("columns", columns, "texts"), ("cells", cells, "texts"), ("header", header, "text"),
] %}, {{ sql.cast("NULL" if value is none else value, type) }} AS {{ name }}{% endfor %}
{%- endmacro %}
WITH written AS ( -- a basket that repeats keeps all the lines that were ever recorded for it
    SELECT t, tid AS id FROM {{ numbers }} AS n
{% if ledger %}
    WHERE t NOT IN (SELECT t FROM {{ repeated }} AS r)
{% endif %}
)
SELECT {{ row("'header'", header=header | literal) }}
UNION ALL
SELECT {{ row("'basket'", "n.tid", batch, "b.tid", origin="d.id" if donors else none) }}
FROM {{ numbers }} AS n JOIN {{ baskets }} AS b ON b.t = n.t
{% if donors %}
LEFT JOIN (SELECT d.t, n.tid AS id FROM {{ donors }} AS d JOIN {{ numbers }} AS n ON n.t = d.donor0) AS d ON d.t = n.t
{% endif %}
WHERE b.tid IS NOT NULL OR n.t IN (SELECT t FROM written)
UNION ALL
SELECT {{ row("CASE WHEN o.t IS NULL THEN 'kept' ELSE 'removed' END", "l.id", item="n.name") }}
FROM (
    SELECT l.t, l.i, w.id FROM {{ lines }} AS l JOIN written AS w ON w.t = l.t
{% if ledger %}
    UNION ALL
    SELECT l.t, l.i, r.id FROM {{ late }} AS l JOIN {{ repeated }} AS r ON r.t = l.t
{% endif %}
) AS l
JOIN {{ names }} AS n ON n.i = l.i
LEFT JOIN {{ outgoing }} AS o ON o.t = l.t AND o.i = l.i
UNION ALL
SELECT {{ row("'added'", "w.id", item="n.name", origin="o.tid", columns=columns | literal, cells="l.cells") }}
FROM {{ incoming }} AS l
JOIN written AS w ON w.t = l.t
LEFT JOIN {{ names }} AS n ON n.i = l.i
LEFT JOIN {{ arrivals }} AS a ON a.t = l.t AND a.i = l.i
LEFT JOIN {{ numbers }} AS o ON o.t = a.origin
{% if ledger %}
UNION ALL
SELECT kind, id, batch, tid, item, origin, columns, cells, header FROM {{ ledger }} AS l
WHERE kind <> 'header' AND NOT (kind = 'basket' AND tid IS NOT NULL AND id IN (SELECT id FROM {{ repeated }} AS r))
{% endif %}
