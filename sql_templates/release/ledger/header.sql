-- The ledger's own description.
-- In: ledger. Out: header (JSON).
SELECT header FROM {{ ledger }} AS l WHERE kind = 'header'
