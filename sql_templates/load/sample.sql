-- The first rows, to infer the layout from.
-- In: table, columns, limit. Out: the columns, as text.
SELECT {% for name in columns %}CAST({{ name | ident }} AS VARCHAR){{ ", " if not loop.last }}{% endfor %}

FROM {{ table }} AS source
LIMIT {{ limit }}
