{# Several files as one table. cs_file numbers the files from 1, and picks the columns that their paths give. #}
{% macro from_paths() -%}
{% for name, column in added.items() %}, CAST({{ column.values | literal }}[cs_file] AS {{ column.type }}) AS {{ name | ident }}{% endfor %}
{%- endmacro %}

-- name: paths
-- What the path of each file says.
-- In: n_files, added (name to type and values). Out: cs_file, the added columns.
SELECT cs_file{{ from_paths() }} FROM range(1, {{ n_files + 1 }}) AS files (cs_file)

-- name: alike
-- The Parquet files that have the same columns, and so can be scanned as one.
-- In: patterns (their escaped paths). Out: paths, a list for each kind of file.
SELECT list(file_name) AS paths
FROM (
    SELECT file_name, list((name, type, duckdb_type) ORDER BY column_id) AS columns
    FROM parquet_schema({{ patterns | literal }})
    GROUP BY file_name
)
GROUP BY columns

-- name: rows
-- The files, one under another.
-- In: pieces (the numbers of its files, table, its name for each column), added. Out: the columns, cs_file, the added.
SELECT *{{ from_paths() }}
FROM (
{% for numbers, table, own in pieces %}
    {{ "UNION ALL " if not loop.first }}SELECT {% for name, theirs in own.items() %}{{ theirs | ident }} AS {{ name | ident }}, {% endfor %}
{{ numbers | literal ~ "[cs_place]" if numbers[1:] else numbers[0] }} AS cs_file FROM {{ table }} AS source
{% endfor %}
)

-- name: shared_keys
-- Count the basket ids that several files use.
-- In: table(cs_file), key. Out: n, the keys that occur in more than one file.
SELECT count(*) AS n
FROM (
    SELECT 1 FROM {{ table }}
    WHERE {{ key[0] | ident }} IS NOT NULL
    GROUP BY {{ key | map("ident") | join(", ") }}
    HAVING min(cs_file) < max(cs_file)
)

-- name: numbered_files
-- Count the files whose basket ids are just 1, 2, 3, ..., as those of a release are.
-- In: table(cs_file), key. Out: n.
SELECT count(*) AS n
FROM (
    SELECT 1 FROM (SELECT DISTINCT cs_file, TRY_CAST({{ key | ident }} AS BIGINT) AS id FROM {{ table }})
    GROUP BY cs_file
    HAVING min(id) = 1 AND max(id) = count(*) AND count(*) > 1
)
