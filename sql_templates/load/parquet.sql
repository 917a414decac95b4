-- A Parquet file. A folder named column=value must not overwrite a column.
-- In: pattern (its escaped path). Out: its columns.
SELECT * FROM read_parquet({{ pattern | literal }}, hive_partitioning = false)
