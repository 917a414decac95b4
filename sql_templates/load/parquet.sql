-- A Parquet file. A folder named column=value must not overwrite a column.
-- In: file. Out: its columns.
SELECT * FROM read_parquet({{ file.pattern | literal }}, hive_partitioning = false)
