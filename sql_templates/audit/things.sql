{# The *things* that secrets link: items, categories, and sides of several names. All but items have negative numbers.

   A thing's *unit* is what may have been dealt along with it: an item's category or column of attributes, the units of
   a side's names, or else the thing itself. The lines other than a thing are those outside its unit. #}
{% from "macros.sql" import item_key %}

{# Where the numbers of sides start. Each is followed by that of its unit. #}
{% set FIRST_SIDE = -1000000000 %}

-- name: groups
-- The items of each named category, other category (a peer) and column of attributes.
-- In: names, columns (each as `name=`)[, members][, peers]. Out: thing, spelt, level, item.
SELECT {{ sql.cast("-dense_rank() OVER (ORDER BY level, spelt)", "int") }} AS thing, spelt, level, item
FROM (
    SELECT substr(name, 1, instr(name, '=')) AS spelt, 'column' AS level, item FROM {{ names }} AS n
    WHERE array_contains({{ sql.cast(columns | literal, "texts") }}, substr(name, 1, instr(name, '=')))
{% if members %}
    UNION ALL SELECT m.typed, 'category', n.item FROM {{ members }} AS m JOIN {{ names }} AS n ON n.name = m.name
{% endif %}
{% if peers %}
    UNION ALL SELECT p.category, 'peer', n.item FROM {{ peers }} AS p JOIN {{ names }} AS n ON n.name = p.name
{% endif %}
) AS g

-- name: things
-- In: names, sides (each as one text)[, groups]. Out: item, name, spelt, level, unit.
{% if groups %}
SELECT n.item, n.name, n.spelt, 'item' AS level, coalesce(g.unit, n.item) AS unit
FROM {{ names }} AS n
LEFT JOIN (SELECT item, max(thing) AS unit FROM {{ groups }} AS g WHERE level <> 'peer' GROUP BY item) AS g ON g.item = n.item
UNION ALL
SELECT DISTINCT thing, {{ item_key("spelt", spelling) }}, spelt, 'category', thing FROM {{ groups }} AS g WHERE level <> 'column'
{% else %}
SELECT item, name, spelt, 'item' AS level, item AS unit FROM {{ names }} AS n
{% endif %}
{% for side in sides %}
UNION ALL SELECT {{ FIRST_SIDE - 2 * loop.index }}, {{ item_key(side | literal, spelling) }}, {{ side | literal }}, 'side', {{ FIRST_SIDE - 2 * loop.index - 1 }}
{% endfor %}

-- name: terms
-- The pairs of things that must not be linked. With no b, a is paired with everything else. A pair that is not
-- `checked` is named only to be listed. One with an absent thing has nothing to show.
-- In: rows (secret, a, b, checked), things. Out: secret, a, b, checked.
SELECT t.secret, a.item AS a, b.item AS b, t.checked
FROM ({{ sql.values({"secret": "text", "a": "text", "b": "text", "checked": "boolean"}, rows) }}) AS t
JOIN {{ things }} AS a ON a.name = {{ item_key("t.a", spelling) }}
LEFT JOIN {{ things }} AS b ON b.name = {{ item_key("t.b", spelling) }}
WHERE t.b IS NULL OR b.item IS NOT NULL

-- name: subjects
-- What each thing in a secret stands for: itself, and for a category each of its items too.
-- In: terms[, groups]. Out: term, item.
WITH term AS (
    SELECT a AS term FROM {{ terms }} AS t WHERE checked UNION SELECT b FROM {{ terms }} AS t WHERE checked AND b IS NOT NULL
)
SELECT term, term AS item FROM term
{% if groups %}
UNION ALL
SELECT t.term, g.item FROM term AS t JOIN {{ groups }} AS g ON g.thing = t.term
{% endif %}

-- name: group_lines
-- The baskets that hold each group, with how many of their lines are its `own`.
-- In: lines, groups. Out: tid, grp, item, own.
SELECT l.tid, l.grp, g.thing AS item, {{ sql.cast("count(*)", "int") }} AS own
FROM {{ lines }} AS l JOIN {{ groups }} AS g ON g.item = l.item
GROUP BY l.tid, l.grp, g.thing

-- name: side_lines
-- The baskets that hold all of each side, and those that hold any of its unit.
-- In: held (tid, grp, item, own, for items and groups), things, rows (side, name, size). Out: tid, grp, item, own.
WITH part AS (
    SELECT s.item AS side, s.unit AS side_unit, p.item, p.unit, r.size
    FROM ({{ sql.values({"side": "text", "name": "text", "size": "int"}, rows) }}) AS r
    JOIN {{ things }} AS s ON s.spelt = r.side AND s.level = 'side'
    JOIN {{ things }} AS p ON p.name = {{ item_key("r.name", spelling) }}
)
SELECT h.tid, h.grp, p.side AS item, 0 AS own
FROM {{ held }} AS h JOIN part AS p ON p.item = h.item
GROUP BY h.tid, h.grp, p.side, p.size
HAVING count(*) = p.size
UNION ALL
SELECT h.tid, h.grp, p.side_unit, {{ sql.cast("sum(h.own)", "int") }}
FROM {{ held }} AS h JOIN (SELECT DISTINCT side_unit, unit FROM part) AS p ON p.unit = h.item
GROUP BY h.tid, h.grp, p.side_unit

-- name: item_lines
-- In: lines. Out: tid, grp, item, own.
SELECT tid, grp, item, 1 AS own FROM {{ lines }} AS l WHERE item IS NOT NULL
