-- Count the rows of a table.
-- In: table. Out: n, its rows.
SELECT count(*) AS n FROM {{ table }} AS source
