-- The part of the bitmaps that a change to later baskets leaves as it is.
-- In: covers, first (a basket that starts a word). Out: id, block, bits, for the baskets before it.
SELECT id, block, bits FROM {{ covers }} AS c WHERE block < {{ first // sql.word_bits }}
