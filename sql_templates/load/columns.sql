-- Some columns of some rows.
-- In: table, names, and optionally casts (name to type) and where. Out: the named columns.
SELECT
{% for name in names %}
    {{ "CAST(%s AS %s) AS " % (name | ident, casts[name]) if name in casts | default({}) }}{{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }} AS source
{% if where is defined %}
WHERE (
    {{ where }}
)
{% endif %}
