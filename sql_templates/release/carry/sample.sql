-- The rows of one basket in `every`.
-- In: rows, every. Out: the columns of rows.
SELECT * FROM {{ rows }} AS r WHERE {{ sql.luck("t") }} % {{ every }} = 0
