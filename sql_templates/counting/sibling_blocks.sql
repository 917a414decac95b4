-- What the next level would cost on bitmaps.
-- In: nodes, items. Out: roughly the blocks that counting it would intersect, for each line of the data.
SELECT coalesce(sum((children - 1) * baskets / 4) / (SELECT sum(n) FROM {{ items }}), 0)
FROM (SELECT count(*) AS children, sum(n) AS baskets FROM {{ nodes }} GROUP BY parent) AS families
