-- The baskets of a root's group that do not hold it.
-- In: roots, covers (of the roots), baskets. Out: id, block, bits.
{% from "macros.sql" import bit_of, block_of %}
{% set bits = sql.xor("a.bits", "coalesce(c.bits, " ~ sql.no_bits() ~ ")") %}
SELECT r.id, a.block, {{ bits }} AS bits
FROM {{ roots }} AS r
JOIN (
    SELECT grp, {{ block_of("t") }} AS block, bit_or({{ bit_of("t") }}) AS bits
    FROM {{ baskets }} AS b
    GROUP BY grp, {{ block_of("t") }}
) AS a ON a.grp = r.grp
LEFT JOIN {{ covers }} AS c ON c.id = r.id AND c.block = a.block
WHERE {{ bits }} <> 0
