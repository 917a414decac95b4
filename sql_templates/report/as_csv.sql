-- Lists become JSON arrays. Text that a spreadsheet would run gets a leading quote.
-- In: table, columns (name and type). Out: the same columns.
{% from "macros.sql" import escape_formula %}
SELECT
{% for name, kind in columns.items() %}
{% set column = name | ident %}
    {{ sql.json(column) if kind.endswith("[]") else escape_formula(column) if kind == "VARCHAR" else column }} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }} AS t
