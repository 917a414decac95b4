-- Unions of two coherent itemsets that share all but one item.
-- In: subsets(whole, item, items). Out: items.
WITH shared AS {{ subsets }}
SELECT DISTINCT array_sort(array_append(a.whole, b.item)) AS items
FROM shared AS a JOIN shared AS b ON b.items = a.items
WHERE a.item < b.item
