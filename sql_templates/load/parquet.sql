-- A Parquet file, or several with the same columns. A folder named column=value must not overwrite a column.
-- In: pattern (its escaped path, or a list of them). Out: its columns; for a list, then cs_place, each row's file.
SELECT *{{ ", file_index::BIGINT + 1 AS cs_place" if pattern is not string }}
FROM read_parquet({{ pattern | literal }}, hive_partitioning = false)
