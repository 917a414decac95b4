-- JSON has no infinity, so it becomes null.
-- In: table, columns (name and type). Out: the same columns.
SELECT
{% for name, kind in columns.items() %}
{% set column = name | ident %}
    {{ "CASE WHEN isfinite(" ~ column ~ ") THEN " ~ column ~ " END" if kind == "DOUBLE" else column }} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }} AS t
