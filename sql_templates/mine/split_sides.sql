-- The sides of some splits, as itemsets to count.
-- In: splits(x, y). Out: items.
SELECT x AS items FROM {{ splits }} AS s UNION SELECT y AS items FROM {{ splits }} AS s
