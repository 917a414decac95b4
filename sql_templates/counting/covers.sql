-- Each item's baskets as a sparse bitmap, a word to a row. Repeated rows set the same bit.
-- In: rows(t, i). Out: id, block, bits.
{% from "macros.sql" import bit_of, block_of, where_slice %}
SELECT i AS id, {{ block_of("t") }} AS block, bit_or({{ bit_of("t") }}) AS bits
FROM {{ rows }} AS r
{{ where_slice(block_of("t"), slice) }}
GROUP BY i, {{ block_of("t") }}
