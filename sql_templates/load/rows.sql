{# Look at the rows of any source, and pick from them. #}

-- name: sample
-- The first rows, to infer the layout from.
-- In: table, columns, limit. Out: the columns, as text.
SELECT {% for name in columns %}CAST({{ name | ident }} AS VARCHAR){{ ", " if not loop.last }}{% endfor %}

FROM {{ table }} AS source
LIMIT {{ limit }}

-- name: columns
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

-- name: size
-- Count the rows of a table.
-- In: table. Out: n, its rows.
SELECT count(*) AS n FROM {{ table }} AS source

-- name: filled_down
-- Give each row with a blank key the key of the row above.
-- In: table, key. Out: the same columns.
SELECT * REPLACE (
{% for name in key | map("ident") %}
    last_value(CASE WHEN trim(CAST({{ name }} AS VARCHAR)) NOT IN ('', 'nan') THEN {{ name }} END IGNORE NULLS) OVER above AS {{ name }}{{ "," if not loop.last }}
{% endfor %}
)
FROM {{ table }} AS source
WINDOW above AS (ROWS UNBOUNDED PRECEDING)
