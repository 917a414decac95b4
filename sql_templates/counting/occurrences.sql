-- Bitmaps back into rows. Most blocks of sparse data hold one basket, which needs no search.
-- In: covers(id, block, bits). Out: t, i.
SELECT block * 64 + {{ sql.bit_count(sql.below("bits")) }} AS t, id AS i
FROM {{ covers }} AS c
WHERE {{ sql.bit_count("bits") }} = 1
UNION ALL
SELECT block * 64 + {{ sql.cast("place", "int") }} AS t, id AS i
FROM (
    SELECT id, block, bits, {{ sql.unnest(sql.series(sql.bit_count(sql.below("bits")), 63)) }} AS place
    FROM {{ covers }} AS c
    WHERE {{ sql.bit_count("bits") }} > 1
) AS c
WHERE (bits & {{ sql.bit("place") }}) <> 0
