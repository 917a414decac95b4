-- The items of each category, by the catalogue.
-- In: table, key, escaped, categories (name, column, value), spelling. Out: category, name.
{% from "macros.sql" import item_key, item_name %}
{% from "load/macros.sql" import stored %}
{% macro cleaned(column) %}{{ item_key(item_name(stored(column.name | ident, column.kind), {"escaped": escaped}), spelling) }}{% endmacro %}
SELECT DISTINCT category, name FROM (
{% for name, column, value in categories %}
    {{ "UNION ALL " if not loop.first }}SELECT {{ item_key(name | literal, spelling) }} AS category, {{ cleaned(key) }} AS name
    FROM {{ table }} AS c WHERE {{ cleaned(column) }} = {{ item_key(value | literal, spelling) }}
{% endfor %}
) AS m
WHERE name IS NOT NULL
