{# Expressions shared by the readers. Those down to `rest` are portable; the rest are for DuckDB alone. #}
{% from "macros.sql" import trimmed %}

{# A value as it is stored, but free of ENUM and NOCASE, and with 42.0 as 42. #}
{% macro stored(value, kind) -%}
{% if kind == "exact" -%}
{{ value }}
{%- elif kind == "fraction" -%}
CASE WHEN isnan({{ value }}) THEN NULL
    WHEN {{ value }} = floor({{ value }}) AND abs({{ value }}) < 1e18 THEN {{ sql.cast(sql.cast(value, "bigint"), "text") }}
    ELSE {{ sql.cast(value, "text") }} END
{%- else -%}
{{ sql.exact_text(value) }}
{%- endif %}
{%- endmacro %}

{# A column as trimmed text, NULL when blank. #}
{% macro text(column) -%}
{% if column.kind == "other" -%}
{{ trimmed(column.name | ident) }}
{%- else -%}
{{ sql.cast(stored(column.name | ident, column.kind), "text") }}
{%- endif %}
{%- endmacro %}

{# One scalar for the key. Bars part a composite key, and are escaped inside it so that no two keys meet. #}
{% macro tid(key) -%}
{% if not key -%}
{{ sql.row_id() }}
{%- elif key | length == 1 -%}
{{ key[0].name | ident if key[0].kind == "exact" else text(key[0]) }}
{%- else -%}
{% for part in key %}replace(replace({{ text(part) }}, '^', '^^'), '|', '^|'){{ " || '|' || " if not loop.last }}{% endfor %}
{%- endif %}
{%- endmacro %}

{# What follows tid and item: the group, and the carried columns as c0, c1, ... #}
{% macro rest(by, carried) -%}
{% if by %}, coalesce({{ text(by) }}, '') AS grp{% endif %}
{%- for name, type in carried.items() %}, {% if type | upper in ("VARCHAR", "STRING") %}{{ sql.exact_text(name | ident) }}
    {%- elif "VARCHAR" in type %}CAST({{ name | ident }} AS {{ type }}){% else %}{{ name | ident }}{% endif %} AS c{{ loop.index0 }}
{%- endfor %}
{%- endmacro %}

{# Several columns as one list of text. #}
{% macro cells(columns) -%}
[{% for column in columns %}CAST({{ stored(column.name | ident, column.kind) }} AS VARCHAR){{ ", " if not loop.last }}{% endfor %}]
{%- endmacro %}

{# A table function of (text, line). A blank line is NULL. An empty delimiter would cut a line at NUL. #}
{% macro file_lines(pattern) -%}
read_csv(
    {{ pattern | literal }}, columns = {'text': 'VARCHAR'}, auto_detect = false, header = false,
    delim = e'\x1c\x1d\x1e\x1f', quote = '', escape = '', comment = '', strict_mode = false, compression = 'none',
    hive_partitioning = false, max_line_size = 16000000, buffer_size = 16000000
) WITH ORDINALITY AS file (text, line)
{%- endmacro %}

{# A JSON scalar as text. Writers of data frames spell a missing value NaN, and 42 as 42.0. #}
{% macro json_text(value) -%}
CASE WHEN json_type({{ value }}) = 'DOUBLE' THEN nullif(regexp_replace({{ value }} ->> '$', '\.0$', ''), 'NaN')
    ELSE {{ value }} ->> '$' END
{%- endmacro %}
