-- The source's baskets, each with a digest of what it holds.
-- In: baskets(t, tid), lines(t, i). Out: t, tid, digest, length.
SELECT b.t, {{ sql.cast("b.tid", "text") }} AS tid, coalesce(l.digest, 0) AS digest, coalesce(l.length, 0) AS length
FROM {{ baskets }} AS b
LEFT JOIN (SELECT t, bit_xor({{ sql.luck(1, "i") }}) AS digest, count(*) AS length FROM {{ lines }} AS l GROUP BY t) AS l ON l.t = b.t
