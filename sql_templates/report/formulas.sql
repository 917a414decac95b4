-- Whether any text would be escaped in a CSV file.
-- In: table, columns (of text). Out: one boolean.
{% from "macros.sql" import escape_formula %}
SELECT count(*) > 0 FROM (
{% for name in columns %}
    {{ "UNION ALL " if not loop.first }}SELECT DISTINCT {{ name | ident }} AS text FROM {{ table }} AS t
{% endfor %}
) AS t
WHERE {{ escape_formula("text") }} <> text
