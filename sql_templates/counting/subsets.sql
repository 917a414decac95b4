-- Each itemset with one item taken out, for every item.
-- In: itemsets(items). Out: whole, item, items.
SELECT whole, item, {{ sql.filter("whole", "other", "other <> item") }} AS items
FROM (SELECT items AS whole, {{ sql.unnest("items") }} AS item FROM {{ itemsets }} AS s) AS s
