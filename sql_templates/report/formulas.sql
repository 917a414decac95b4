-- In: table, columns (of text). Out: whether as_csv.sql changes any.
{% from "macros.sql" import escape_formula %}
SELECT count(*) > 0 FROM (
{% for name in columns %}
    {{ "UNION ALL " if not loop.first }}SELECT DISTINCT {{ name | ident }} AS text FROM {{ table }} AS t
{% endfor %}
) AS t
WHERE {{ escape_formula("text") }} <> text
