-- Numbers that depend on every line and on the order of the source's tids, which a release does not show.
-- In: covers. Out: two digests.
SELECT bit_xor(bits), sum({{ sql.cast("block", "wide") }} * id) FROM {{ covers }} AS c
