-- Some columns of some rows.
-- In: table, names (None for all), and optionally renamed (all columns), casts (name to type),
-- computed (name to SQL) and where.
-- Out: the named columns, then the computed ones.
SELECT{{ " *" if not names }}
{% for name in names or () %}
    {{ "CAST(%s AS %s) AS " % (name | ident, casts[name]) if name in casts | default({}) }}{{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
{% for name, expression in (computed | default({})).items() %}
    , (
        {{ expression }}
    ) AS {{ name | ident }}
{% endfor %}
FROM {{ table }} AS source{{ " (%s)" % (renamed | map("ident") | join(", ")) if renamed is defined }}
{% if where | default(none) %}
WHERE (
    {{ where }}
)
{% endif %}
