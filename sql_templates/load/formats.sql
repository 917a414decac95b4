{# The file formats that take only a step or two: Parquet and SPMF. #}
{% from "load/macros.sql" import file_lines %}

-- name: parquet
-- A Parquet file, or several with the same columns. A folder named column=value must not overwrite a column.
-- In: pattern (its escaped path, or a list of them). Out: its columns; for a list, then cs_place, each row's file.
SELECT *{{ ", file_index::BIGINT + 1 AS cs_place" if pattern is not string }}
FROM read_parquet({{ pattern | literal }}, hive_partitioning = false)

-- name: parquet_names
-- The names of a Parquet file's columns, as the file spells them.
-- In: pattern (its escaped path). Out: name.
SELECT name FROM parquet_schema({{ pattern | literal }})

-- name: spmf
-- The baskets of an SPMF file, by the names of its @ITEM lines. A name that two numbers share gains the number.
-- In: pattern (the escaped path). Out: line, items, misfit (the line is not a list of numbers).
WITH lines AS MATERIALIZED (
    SELECT line, trim(text, e' \t') AS text FROM {{ file_lines(pattern) }}
), declared AS (
    SELECT DISTINCT split_part(text, '=', 2) AS number, regexp_replace(text, '^@ITEM=[^=]*=', '') AS name
    FROM lines
    WHERE text ^@ '@ITEM='
), names AS (
    SELECT number, CASE WHEN count(*) OVER (PARTITION BY name) > 1 THEN name || ' (' || number || ')' ELSE name END AS name
    FROM declared
), numbers AS (
    SELECT line, unnest(regexp_extract_all(text, '\S+')) AS number FROM lines WHERE left(text, 1) NOT IN ('#', '%', '@')
)
SELECT line, list(coalesce(nullif(name, ''), number)) AS items, NOT bool_and(regexp_full_match(number, '\d+')) AS misfit
FROM numbers LEFT JOIN names USING (number)
GROUP BY line
ORDER BY line
