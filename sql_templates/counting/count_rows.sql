-- The size of a table.
-- In: table. Out: its number of rows.
SELECT count(*) FROM {{ table }} AS t
