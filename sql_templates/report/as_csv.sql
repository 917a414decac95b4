-- Make a table safe to open in a spreadsheet. Text that it would run is escaped.
-- Lists become JSON arrays, in which a semicolon before a sign is spelt as its code.
-- In: table, columns (name and type). Out: the same columns.
{% from "macros.sql" import escape_formula %}
SELECT
{% for name, kind in columns.items() %}
{% set column = name | ident %}
    {{ "regexp_replace(%s, %s, %s, 'g')" % (sql.json(column), (';([ "]*' ~ SIGN ~ ")") | literal, "\\\\u003b\\1" | literal) if kind.endswith("[]") else escape_formula(column) if kind == "VARCHAR" else column }} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }} AS t
