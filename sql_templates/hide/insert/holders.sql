-- The sensitive items of each basket that holds any.
-- In: rows, items. Out: t, items.
SELECT t, array_sort(array_distinct(array_agg(i))) AS items
FROM {{ rows }} AS r
WHERE i IN ({{ items | join(", ") }})
GROUP BY t
