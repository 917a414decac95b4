{# Bring a result into the form of a file, or fetch its rows. #}
{% from "macros.sql" import escape_formula %}

-- name: select
-- A table's rows, or one page of them.
-- In: table, and optionally limit and offset. Out: its rows, in order.
SELECT * FROM {{ table }} AS t{{ " LIMIT " ~ limit ~ " OFFSET " ~ offset if limit is defined }}

-- name: json_lines
-- Read back the rows that Spark has written as JSON Lines.
-- In: path, columns (name and type). Out: those columns.
SELECT * FROM read_json({{ path | literal }}, format = 'newline_delimited', hive_partitioning = false, columns = {
{% for name, kind in columns.items() %}
    {{ name | literal }}: {{ kind | literal }}{{ "," if not loop.last }}
{% endfor %}
})

-- name: as_csv
-- Make a table safe to open in a spreadsheet. Text that it would run is escaped.
-- Lists become JSON arrays, in which a semicolon before a sign is spelt as its code.
-- In: table, columns (name and type). Out: the same columns.
SELECT
{% for name, kind in columns.items() %}
{% set column = name | ident %}
    {{ "regexp_replace(%s, %s, %s, 'g')" % (sql.json(column), (';([ "]*' ~ SIGN ~ ")") | literal, "\\\\u003b\\1" | literal) if kind.endswith("[]") else escape_formula(column) if kind == "VARCHAR" else column }} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }} AS t

-- name: formulas
-- Whether any text would be escaped in a CSV file.
-- In: table, columns (of text). Out: one boolean.
SELECT count(*) > 0 FROM (
{% for name in columns %}
    {{ "UNION ALL " if not loop.first }}SELECT DISTINCT {{ name | ident }} AS text FROM {{ table }} AS t
{% endfor %}
) AS t
WHERE {{ escape_formula("text") }} <> text

-- name: as_json
-- JSON has no infinity, so it becomes null.
-- In: table, columns (name and type). Out: the same columns.
SELECT
{% for name, kind in columns.items() %}
{% set column = name | ident %}
    {{ "CASE WHEN isfinite(" ~ column ~ ") THEN " ~ column ~ " END" if kind == "DOUBLE" else column }} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }} AS t
