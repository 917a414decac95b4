-- The ledger's lines under the source's item ids.
-- In: ledger, names, spelling. Out: kind, id, i, origin (of a moved line).
{% from "macros.sql" import item_key %}
SELECT l.kind, l.id, n.i, l.origin
FROM {{ ledger }} AS l JOIN {{ names }} AS n ON {{ item_key("n.name", spelling) }} = {{ item_key("l.item", spelling) }}
