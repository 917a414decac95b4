-- The lines of a long table.
-- In: table, key, item, by, carried. Out: tid, item[, grp], c0, ...
{% from "load/macros.sql" import rest, stored, tid %}
SELECT {{ tid(key) }} AS tid, {{ stored(item.name | ident, item.kind) }} AS item{{ rest(by, carried) }}
FROM {{ table }} AS source
