-- The values with which added lines went out, where the ledger has all the columns that are carried now.
-- In: ledger, repeated, names, columns, spelling. Out: t, i, the fields.
{% from "macros.sql" import item_key %}
SELECT r.t, n.i
{% for column in columns %}
    , CAST({{ sql.at("l.cells", sql.cast("array_position(l.columns, " ~ column.name | literal ~ ")", "int")) }} AS {{ column.type }}) AS {{ column.field }}
{% endfor %}
FROM {{ ledger }} AS l
JOIN {{ repeated }} AS r ON r.id = l.id
LEFT JOIN {{ names }} AS n ON {{ item_key("n.name", spelling) }} = {{ item_key("l.item", spelling) }}
WHERE l.kind = 'added' AND {{ sql.has_all("l.columns", columns | map(attribute="name") | list | literal) }}
