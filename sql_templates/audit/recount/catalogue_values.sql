-- What the catalogue says of each item in some of its columns.
-- In: table, key, escaped, columns, spelling. Out: name, category (as `column=value`).
{% from "macros.sql" import item_key, item_name %}
{% from "load/macros.sql" import stored %}
{% macro cleaned(column) %}{{ item_name(stored(column.name | ident, column.kind), {"escaped": escaped}) }}{% endmacro %}
{% for column in columns %}
{{ "UNION " if not loop.first }}SELECT DISTINCT {{ item_key(cleaned(key), spelling) }} AS name, {{ (column.name ~ "=") | literal }} || {{ cleaned(column) }} AS category
FROM {{ table }} AS c
{% endfor %}
