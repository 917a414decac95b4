{# Read a SQLite table. Any cell there may have any type, so all cross as text, and each whole column then gets a type. #}
{% set NO_VALUE = "\x1c" %}

-- name: tables
-- On SQLite: its tables and views.
-- In: nothing. Out: name, is_view.
SELECT name, type = 'view' FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name

-- name: columns
-- On SQLite: the columns of a table, generated ones too.
-- In: table (its name). Out: name, type (as declared).
SELECT name, upper(type) FROM pragma_table_xinfo({{ table | literal }}) WHERE hidden <> 1 ORDER BY cid

-- name: cells
-- On SQLite: some columns, with 42.0 as 42, bytes in hexadecimal, and a mark for NULL.
-- In: table, names, limit (None for all rows). Out: a cell for each name.
SELECT
{% for name in names | map("ident") %}
    CASE typeof({{ name }})
        WHEN 'null' THEN {{ ("" if limit else NO_VALUE) | literal }}
        WHEN 'real' THEN iif({{ name }} = CAST({{ name }} AS INTEGER), CAST({{ name }} AS INTEGER), {{ name }})
        WHEN 'blob' THEN lower(hex({{ name }}))
        ELSE {{ name }}
    END{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }}{{ " LIMIT %d" % limit if limit }}

-- name: texts
-- Those cells, from the CSV file that they were written to.
-- In: pattern (its escaped path), names. Out: the named columns, as text.
SELECT * FROM read_csv(
    {{ pattern | literal }}, auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', comment = '',
    new_line = '\r\n', nullstr = {{ NO_VALUE | literal }}, hive_partitioning = false,
    max_line_size = 16000000, buffer_size = 16000000,
    columns = { {% for name in names %}{{ name | literal }}: 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} }
)

-- name: types
-- The first type of each column that loses nothing: 007 is no number, and neither is the text 2.850. One row.
-- In: table, candidates (name to types). Out: a type for each name.
{% macro fits(value, type) -%}
{% set back = "CAST(TRY_CAST(%s AS %s) AS VARCHAR)" % (value, type) %}
{% if type == "BOOLEAN" %}{{ value }} IN ('0', '1')
{% elif type == "DOUBLE" %}{{ back }} IN ({{ value }}, {{ value }} || '.0')
{% elif type.startswith("DECIMAL") %}rtrim(rtrim({{ back }}, '0'), '.') = {{ value }} OR {{ back }} = {{ value }}
{% elif type == "TIMESTAMP" %}{{ back }} IS NOT NULL AND regexp_full_match({{ value }}, '\d{4}-\d\d-\d\d([ T][\d:]+(\.\d{1,6})?)?')
{% else %}{{ back }} = {{ value }}
{% endif %}
{%- endmacro %}
SELECT
{% for name, types in candidates.items() %}
    CASE
    {% for type in types %}
        WHEN count(*) FILTER ({{ name | ident }} IS NOT NULL AND ({{ fits(name | ident, type) }}) IS NOT TRUE) = 0 THEN {{ type | literal }}
    {% endfor %}
        ELSE 'VARCHAR'
    END{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }}
