-- Every way to split each candidate into two sides. The bits of a number pick X; the last item is always in Y.
-- In: candidates(items), size. Out: whole, x, y.
{% set picked = "(" ~ sql.shifted("mask", sql.cast("array_position(items, item)", "int") ~ " - 1") ~ " & 1)" %}
SELECT items AS whole, {{ sql.filter("items", "item", picked ~ " = 1") }} AS x, {{ sql.filter("items", "item", picked ~ " = 0") }} AS y
FROM (SELECT items, {{ sql.unnest(sql.series(1, 2 ** (size - 1) - 1)) }} AS mask FROM {{ candidates }} AS c) AS c
