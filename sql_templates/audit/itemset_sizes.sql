-- How many itemsets there are of each size.
-- In: sides(items). Out: size, n, shortest first.
SELECT {{ sql.size("items") }} AS size, count(*) AS n FROM {{ sides }} AS s GROUP BY 1 ORDER BY 1
