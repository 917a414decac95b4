-- The longest baskets, which are the usual cause of a search that is too large.
-- In: baskets, how_many. Out: tid, n_rows.
SELECT tid, n_rows FROM {{ baskets }} AS b ORDER BY n_rows DESC, t LIMIT {{ how_many }}
