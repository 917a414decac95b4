-- Amounts as bitmaps: plane p of an item holds the baskets where binary digit p of its amount is 1.
-- In: amounts(t, i, amount), scale (which makes them whole), digits. Out: i, block, p0, p1, ...
{% from "macros.sql" import bit_of, block_of %}
SELECT i, block
{% for p in range(digits) %}
    , bit_or(CASE WHEN ({{ sql.shifted("units", p) }} & 1) = 1 THEN bits ELSE {{ sql.no_bits() }} END) AS p{{ p }}
{% endfor %}
FROM (
    SELECT i, {{ block_of("t") }} AS block, {{ bit_of("t") }} AS bits, {{ sql.cast("amount * " ~ scale, "bigint") }} AS units
    FROM {{ amounts }} AS a
) AS a
GROUP BY i, block
