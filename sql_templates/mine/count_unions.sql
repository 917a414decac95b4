-- In: subsets(items). Out: the rows that unions.sql will meet.
SELECT coalesce(sum({{ sql.div("n * (n - 1)", 2) }}), 0)
FROM (SELECT count(*) AS n FROM {{ subsets }} AS s GROUP BY items) AS s
