-- All that went out, as one release.
-- In: ledger. Out: tid, item.
SELECT id AS tid, item FROM {{ ledger }} AS l WHERE kind IN ('basket', 'kept', 'added')
