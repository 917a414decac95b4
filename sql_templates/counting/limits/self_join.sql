-- The size of a join of a table with itself.
-- In: table, key (some of its columns). Out: the pairs of rows that agree on the key.
SELECT coalesce(sum({{ sql.div("n * (n - 1)", 2) }}), 0)
FROM (SELECT count(*) AS n FROM {{ table }} AS s GROUP BY {{ key }}) AS s
