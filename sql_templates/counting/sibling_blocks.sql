-- What the next level would cost on bitmaps.
-- In: nodes. Out: roughly the blocks that counting it would intersect.
SELECT coalesce(sum((children - 1) * baskets / 4), 0)
FROM (SELECT count(*) AS children, sum(n) AS baskets FROM {{ nodes }} GROUP BY parent) AS families
