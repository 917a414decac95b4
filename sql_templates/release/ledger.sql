{# The ledger's file: read it in the present format, and add a release to it. docs/releases.md describes the columns. #}
{% from "macros.sql" import item_key %}

-- name: header
-- In: ledger. Out: header (JSON).
SELECT header FROM {{ ledger }} AS l WHERE kind = 'header'

-- name: from_format_1
-- In: ledger. Out: the ledger, with the columns that format 2 added.
SELECT *, CASE WHEN kind = 'basket' THEN {{ sql.cast("batch", "text") }} || ' ' END AS grp, TRUE AS in_source FROM {{ ledger }} AS l

-- name: went_out
-- In: ledger, last (a basket's number). Out: tid, item: all that went out up to there, as one release.
SELECT id AS tid, item FROM {{ ledger }} AS l WHERE kind IN ('basket', 'kept', 'added') AND id <= {{ last }}

-- name: record
-- The ledger with this release added. A basket that repeats keeps all the lines that were ever recorded for it.
-- In: header, batch, numbers(t, tid: its id), source, contents, cells(t, i, cells), columns (names)[, groups(t, value)][, ledger, repeated, late].
-- Out: kind, id, batch, tid, item, origin, columns, cells, header, grp, in_source.
{% macro row(kind, id=none, batch=none, tid=none, item=none, origin=none, columns=none, cells=none, header=none, grp=none) -%}
{{ kind }} AS kind
{%- for name, value, type in [
    ("id", id, "bigint"), ("batch", batch, "int"), ("tid", tid, "text"), ("item", item, "text"), ("origin", origin, "bigint"),
    ("columns", columns, "texts"), ("cells", cells, "texts"), ("header", header, "text"), ("grp", grp, "text"),
] %}, {{ sql.cast("NULL" if value is none else value, type) }} AS {{ name }}{% endfor %}, TRUE AS in_source
{%- endmacro %}
WITH written AS (
    SELECT t, tid AS id FROM {{ numbers }} AS n
{% if ledger %}
    WHERE t NOT IN (SELECT t FROM {{ repeated }} AS r)
), held AS ( -- what the corrected baskets hold now
    SELECT r.id, {{ item_key("n.name", source.spelling) }} AS name
    FROM {{ source.lines }} AS l JOIN {{ repeated }} AS r ON r.t = l.t JOIN {{ source.names }} AS n ON n.i = l.i
    WHERE r.state = 'corrected'
{% endif %}
)
SELECT {{ row("'header'", header=header | literal) }}
UNION ALL
SELECT {{ row("'basket'", "w.id", batch, "b.tid", origin="d.id" if contents.donors else none, grp=("'%d '" % batch) ~ (" || g.value" if groups else "")) }}
FROM written AS w LEFT JOIN {{ source.baskets }} AS b ON b.t = w.t
{% if contents.donors %}
LEFT JOIN (SELECT d.t, n.tid AS id FROM {{ contents.donors }} AS d JOIN {{ numbers }} AS n ON n.t = d.donor0) AS d ON d.t = w.t
{% endif %}
{% if groups %}
JOIN {{ groups }} AS g ON g.t = w.t
{% endif %}
UNION ALL
SELECT {{ row("CASE WHEN o.t IS NULL THEN 'kept' ELSE 'removed' END", "l.id", item="n.name") }}
FROM (
    SELECT l.t, l.i, w.id FROM {{ source.lines }} AS l JOIN written AS w ON w.t = l.t
{% if ledger %}
    UNION ALL
    SELECT l.t, l.i, r.id FROM {{ late }} AS l JOIN {{ repeated }} AS r ON r.t = l.t
{% endif %}
) AS l
JOIN {{ source.names }} AS n ON n.i = l.i
LEFT JOIN {{ contents.outgoing }} AS o ON o.t = l.t AND o.i = l.i
UNION ALL
SELECT {{ row("'added'", "w.id", item="n.name", columns=columns | literal, cells="l.cells") }}
FROM {{ cells }} AS l JOIN written AS w ON w.t = l.t LEFT JOIN {{ source.names }} AS n ON n.i = l.i
{% if ledger %}
UNION ALL
SELECT l.kind, l.id, l.batch, l.tid, l.item, l.origin, l.columns, l.cells, l.header, l.grp,
    CASE WHEN r.id IS NULL OR l.kind NOT IN ('kept', 'removed') THEN l.in_source ELSE h.id IS NOT NULL END
FROM {{ ledger }} AS l
LEFT JOIN (SELECT id FROM {{ repeated }} AS r WHERE state = 'corrected') AS r ON r.id = l.id
LEFT JOIN held AS h ON h.id = r.id AND h.name = CASE WHEN r.id IS NOT NULL THEN {{ item_key("l.item", source.spelling) }} END
WHERE l.kind <> 'header'
{% endif %}
