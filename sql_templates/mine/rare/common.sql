-- The pairs that are left to grow as roots.
-- In: pairs, rare (the most baskets of a rare pair). Out: the columns of pairs.
SELECT * FROM {{ pairs }} WHERE n > {{ rare }}
