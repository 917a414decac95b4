-- The itemsets that are too long for a script's fixed number of steps.
-- In: found(items), size. Out: items.
SELECT items FROM {{ found }} WHERE {{ sql.size("items") }} > {{ size }}
