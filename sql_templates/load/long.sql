-- The lines of a long table.
-- In: table, key, item, by, where. Out: tid, item[, grp].
{% from "load/macros.sql" import grp, stored, tid %}
SELECT {{ tid(key) }} AS tid, {{ stored(item.name | ident, item.kind) }} AS item{{ grp(by) }}
FROM {{ table }} AS source
{% if where %}
WHERE (
    {{ where }}
)
{% endif %}
