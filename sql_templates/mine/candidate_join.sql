-- Algorithm 1, step 2: the candidates of k + 1 items are the unions of two coherent k-itemsets that share k - 1.
-- Bread,Cheese and Bread,Coffee give Bread,Cheese,Coffee.
-- In: subsets(whole, item, items): each coherent itemset, less one item. Out: items.
WITH shared AS {{ subsets }}
SELECT DISTINCT array_sort(array_append(a.whole, b.item)) AS items
FROM shared AS a JOIN shared AS b ON b.items = a.items
WHERE a.item < b.item
