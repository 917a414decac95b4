-- Each item's baskets as a sparse bitmap, 64 to a row. Repeated rows set the same bit.
-- In: rows(t, i). Out: id, block, bits.
{% from "macros.sql" import where_slice %}
SELECT i AS id, t >> 6 AS block, bit_or({{ sql.bit("t & 63") }}) AS bits
FROM {{ rows }} AS r
{{ where_slice("t >> 6", slice) }}
GROUP BY i, t >> 6
