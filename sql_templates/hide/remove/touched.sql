-- The itemsets up to a size that removals can reach, leaving out those with a secret item or itemset.
-- In: reach, max_size or none. Out: items.
SELECT items FROM {{ reach }} AS r
WHERE reach > 0 AND NOT hidden{{ " AND " ~ sql.size("items") ~ " <= " ~ max_size if max_size }}
