-- How many baskets some bitmaps hold in all.
-- In: covers(bits). Out: the count.
SELECT coalesce(sum({{ sql.bit_count("bits") }}), 0) FROM {{ covers }} AS c
