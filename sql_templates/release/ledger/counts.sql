-- How the source stands to the ledger.
-- In: repeated, first (new basket). Out: the real baskets that repeat, those of them corrected, the inserted that repeat.
SELECT count(CASE WHEN t < {{ first }} THEN 1 END), count(CASE WHEN corrected THEN 1 END), count(CASE WHEN t >= {{ first }} THEN 1 END)
FROM {{ repeated }} AS r
