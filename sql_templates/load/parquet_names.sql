-- The names of a Parquet file's columns, as the file spells them.
-- In: pattern (its escaped path). Out: name.
SELECT name FROM parquet_schema({{ pattern | literal }})
