-- Bitmaps back into rows. Most words of sparse data hold one basket, and so do most 16-bit pieces of the rest.
-- In: covers(id, block, bits). Out: t, i.
{% set start = "block * " ~ sql.word_bits %}
SELECT {{ start }} + {{ sql.bit_count(sql.below("bits")) }} AS t, id AS i
FROM {{ covers }} AS c
WHERE {{ sql.bit_count("bits") }} = 1
UNION ALL
SELECT {{ start }} + skip + place AS t, id AS i
FROM (
    SELECT *, {{ sql.unnest("CASE WHEN (piece & (piece - 1)) = 0 THEN " ~ sql.list(sql.bit_count("piece - 1")) ~ " ELSE " ~ range(16) | list | literal ~ " END") }} AS place
    FROM (
        SELECT id, block, skip, {{ sql.cast(sql.shifted("bits", "skip") ~ " & 65535", "int") }} AS piece
        FROM (
            SELECT *, {{ sql.unnest(range(0, sql.word_bits, 16) | list | literal) }} AS skip
            FROM {{ covers }} AS c
            WHERE {{ sql.bit_count("bits") }} > 1
        ) AS c
    ) AS c
    WHERE piece <> 0
) AS c
WHERE ({{ sql.shifted("piece", "place") }} & 1) = 1
