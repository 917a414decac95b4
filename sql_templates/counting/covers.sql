-- Each item's baskets as a sparse bitmap, 64 to a row. Repeated rows set the same bit.
-- In: rows(t, i). Out: id, block, bits.
SELECT i AS id, t >> 6 AS block, bit_or({{ sql.bit("t & 63") }}) AS bits
FROM {{ rows }} AS r
GROUP BY i, t >> 6
