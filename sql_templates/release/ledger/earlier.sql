-- The baskets that went out and are not in this release, numbered from 0.
-- In: ledger, repeated. Out: id, t.
WITH gone AS (
    SELECT id, id % 1024 AS pile FROM {{ ledger }} AS l WHERE kind = 'basket' AND id NOT IN (SELECT id FROM {{ repeated }} AS r)
)
SELECT id, {{ sql.cast("t", "basket") }} AS t FROM ({{ sql.numbered("gone", "t", "pile", "id") }}) AS g
