-- Each item's baskets as a sparse bitmap, a word to a row. Repeated rows set the same bit.
-- In: rows(t, i), n_baskets, first (the basket to start from). Out: id, block, bits.
{% from "macros.sql" import bit_of, block_of, where_baskets %}
SELECT i AS id, {{ block_of("t") }} AS block, bit_or({{ bit_of("t") }}) AS bits
FROM {{ rows }} AS r
{{ where_baskets("t", slice, n_baskets, first) }}
GROUP BY i, {{ block_of("t") }}
