-- Count the different values of some columns.
-- In: table, names. Out: a count for each name.
SELECT {% for name in names %}count(DISTINCT {{ name | ident }}) AS n{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ table }} AS source
