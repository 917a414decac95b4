-- The real baskets in the ledger, each with a digest of what it held in its source.
-- In: ledger, lines. Out: id, batch, tid, digest, length.
SELECT b.id, b.batch, b.tid, coalesce(l.digest, 0) AS digest, coalesce(l.length, 0) AS length
FROM {{ ledger }} AS b
LEFT JOIN (
    SELECT id, bit_xor({{ sql.luck(1, "i") }}) AS digest, count(*) AS length FROM {{ lines }} AS l WHERE kind <> 'added' GROUP BY id
) AS l ON l.id = b.id
WHERE b.kind = 'basket' AND b.tid IS NOT NULL
