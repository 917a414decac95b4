-- The values of the columns that no basket holds twice, which is when the values' bitmaps do not overlap.
-- In: named(i, attribute, gaps), covers. Out: i, attribute, gaps.
SELECT i, attribute, gaps FROM {{ named }} AS v
WHERE attribute NOT IN (
    SELECT v.attribute
    FROM {{ named }} AS v JOIN {{ covers }} AS c ON c.id = v.i
    GROUP BY v.attribute, c.block
    HAVING sum({{ sql.bit_count("c.bits") }}) > {{ sql.bit_count("bit_or(c.bits)") }}
)
