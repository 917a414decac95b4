{# The items that the names of a policy stand for. #}

-- name: items
-- Each name's own item, the items of its category, and the values of its column.
-- In: wanted (names, and columns as `name=`), names, totals[, members]. Out: term, i, name, spelt, n.
WITH term AS (
    SELECT {{ sql.unnest(wanted | literal) }} AS term
), found AS (
    SELECT t.term, n.* FROM term AS t JOIN {{ names }} AS n ON n.name = t.term
    UNION
    SELECT t.term, n.* FROM term AS t JOIN {{ names }} AS n ON substr(n.name, 1, instr(n.name, '=')) = t.term
{% if members %}
    UNION
    SELECT t.term, n.* FROM term AS t JOIN {{ members }} AS m ON m.category = t.term JOIN {{ names }} AS n ON n.name = m.name
{% endif %}
)
SELECT f.term, f.i, f.name, f.spelt, coalesce(t.n, 0) AS n
FROM found AS f LEFT JOIN {{ totals }} AS t ON t.i = f.i

-- name: several_values
-- Those of some columns that are no attribute, because a basket holds two of their values.
-- In: lines, rows (i, column). Out: column.
SELECT DISTINCT name FROM (
    SELECT v.name FROM {{ lines }} AS l JOIN ({{ sql.values({"i": "int", "name": "text"}, rows) }}) AS v ON v.i = l.i
    GROUP BY v.name, l.t
    HAVING count(*) > 1
) AS c
