-- Numbers that depend on every line and on the order of the source's tids, which a release does not show.
-- In: data.covers. Out: two digests.
SELECT bit_xor(bits), sum({{ sql.cast("block", "wide") }} * id) FROM {{ data.covers }}
