{# The *things* that secrets link: items, categories, and sides of several names. All but items have negative numbers.

   A thing's *unit* is what may have been dealt along with it: an item's category or column of attributes, the units of
   a side's names, or else the thing itself. The lines other than a thing are those outside its unit. #}
{% from "macros.sql" import item_key %}

{# Where the numbers of sides start. Each is followed by that of its unit. #}
{% set FIRST_SIDE = -1000000000 %}

-- name: groups
-- The items of each named category, other category (a peer) and column of attributes.
-- In: names, columns (each as `name=`)[, members][, peers]. Out: thing, spelt, level, i.
SELECT {{ sql.cast("-dense_rank() OVER (ORDER BY level, spelt)", "int") }} AS thing, spelt, level, i
FROM (
    SELECT substr(name, 1, instr(name, '=')) AS spelt, 'column' AS level, i FROM {{ names }} AS n
    WHERE array_contains({{ sql.cast(columns | literal, "texts") }}, substr(name, 1, instr(name, '=')))
{% if members %}
    UNION ALL SELECT m.typed, 'category', n.i FROM {{ members }} AS m JOIN {{ names }} AS n ON n.name = m.name
{% endif %}
{% if peers %}
    UNION ALL SELECT p.category, 'peer', n.i FROM {{ peers }} AS p JOIN {{ names }} AS n ON n.name = p.name
{% endif %}
) AS g

-- name: things
-- In: names, sides (each as one text)[, groups]. Out: i, name, spelt, level, unit.
{% if groups %}
SELECT n.i, n.name, n.spelt, 'item' AS level, coalesce(g.unit, n.i) AS unit
FROM {{ names }} AS n
LEFT JOIN (SELECT i, max(thing) AS unit FROM {{ groups }} AS g WHERE level <> 'peer' GROUP BY i) AS g ON g.i = n.i
UNION ALL
SELECT DISTINCT thing, {{ item_key("spelt", spelling) }}, spelt, 'category', thing FROM {{ groups }} AS g WHERE level <> 'column'
{% else %}
SELECT i, name, spelt, 'item' AS level, i AS unit FROM {{ names }} AS n
{% endif %}
{% for side in sides %}
UNION ALL SELECT {{ FIRST_SIDE - 2 * loop.index }}, {{ item_key(side | literal, spelling) }}, {{ side | literal }}, 'side', {{ FIRST_SIDE - 2 * loop.index - 1 }}
{% endfor %}

-- name: terms
-- The pairs of things that must not be linked. With no b, a is paired with everything else. A pair that is not
-- `checked` is named only to be listed. One with an absent thing has nothing to show.
-- In: rows (secret, a, b, checked), things. Out: secret, a, b, checked.
SELECT t.secret, a.i AS a, b.i AS b, t.checked
FROM ({{ sql.values({"secret": "text", "a": "text", "b": "text", "checked": "boolean"}, rows) }}) AS t
JOIN {{ things }} AS a ON a.name = {{ item_key("t.a", spelling) }}
LEFT JOIN {{ things }} AS b ON b.name = {{ item_key("t.b", spelling) }}
WHERE t.b IS NULL OR b.i IS NOT NULL

-- name: subjects
-- What each thing in a secret stands for: itself, and for a category each of its items too.
-- In: terms[, groups]. Out: term, i.
WITH term AS (
    SELECT a AS term FROM {{ terms }} AS t WHERE checked UNION SELECT b FROM {{ terms }} AS t WHERE checked AND b IS NOT NULL
)
SELECT term, term AS i FROM term
{% if groups %}
UNION ALL
SELECT t.term, g.i FROM term AS t JOIN {{ groups }} AS g ON g.thing = t.term
{% endif %}

-- name: group_lines
-- The baskets that hold each group, with how many of their lines are its `own`.
-- In: lines, groups. Out: t, grp, i, own.
SELECT l.t, l.grp, g.thing AS i, {{ sql.cast("count(*)", "int") }} AS own
FROM {{ lines }} AS l JOIN {{ groups }} AS g ON g.i = l.i
GROUP BY l.t, l.grp, g.thing

-- name: side_lines
-- The baskets that hold all of each side, and those that hold any of its unit.
-- In: held (t, grp, i, own, for items and groups), things, rows (side, name, size). Out: t, grp, i, own.
WITH part AS (
    SELECT s.i AS side, s.unit AS side_unit, p.i, p.unit, r.size
    FROM ({{ sql.values({"side": "text", "name": "text", "size": "int"}, rows) }}) AS r
    JOIN {{ things }} AS s ON s.spelt = r.side AND s.level = 'side'
    JOIN {{ things }} AS p ON p.name = {{ item_key("r.name", spelling) }}
)
SELECT h.t, h.grp, p.side AS i, 0 AS own
FROM {{ held }} AS h JOIN part AS p ON p.i = h.i
GROUP BY h.t, h.grp, p.side, p.size
HAVING count(*) = p.size
UNION ALL
SELECT h.t, h.grp, p.side_unit, {{ sql.cast("sum(h.own)", "int") }}
FROM {{ held }} AS h JOIN (SELECT DISTINCT side_unit, unit FROM part) AS p ON p.unit = h.i
GROUP BY h.t, h.grp, p.side_unit

-- name: item_lines
-- In: lines. Out: t, grp, i, own.
SELECT t, grp, i, 1 AS own FROM {{ lines }} AS l WHERE i IS NOT NULL
