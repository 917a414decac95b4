{# The rules and itemsets that hold in only one of two data sets. #}

-- name: in_scope
-- The coherent rules that lie within a narrower scope than they were mined for.
-- In: rules(x, y, n_both, ...) with lists for sides, min_count, max_size. Out: the same.
SELECT * FROM {{ rules }} AS r WHERE n_both >= {{ min_count }} AND {{ sql.size("x") }} + {{ sql.size("y") }} <= {{ max_size }}

-- name: itemset_sizes
-- How many itemsets there are of each size.
-- In: sides(items). Out: size, n, shortest first.
SELECT {{ sql.size("items") }} AS size, count(*) AS n FROM {{ sides }} AS s GROUP BY 1 ORDER BY 1

-- name: short_itemsets
-- The itemsets up to a size, each as a rule with itself on both sides, so that they are compared as rules are.
-- In: sides(id, items, n), max_size or none. Out: items, x, y, n_both.
SELECT items, id AS x, id AS y, n AS n_both FROM {{ sides }} AS s
{% if max_size %}
WHERE {{ sql.size("items") }} <= {{ max_size }}
{% endif %}

-- name: named_sides
-- The sides of rules by name. Two data sets number their items differently, but share the keys of the names.
-- In: sides(id, items), items, spelling. Out: id, names, keys.
{% from "macros.sql" import item_key %}
SELECT id, names, {{ "array_sort(" ~ sql.transform("names", "name", item_key("name", spelling)) ~ ")" }} AS keys
FROM (
    SELECT s.id, array_sort(array_agg(i.name)) AS names
    FROM (SELECT id, {{ sql.unnest("items") }} AS i FROM {{ sides }} AS s) AS s
    JOIN {{ items }} AS i ON i.i = s.i
    GROUP BY s.id
) AS named

-- name: changed
-- The rules of one data set that the other lacks. A symmetric rule may stand there in either direction.
-- In: rules(x, y, n_both) and sides(id, keys), others and other_sides likewise, symmetric. Out: x, y, n_both.
WITH same AS (
    SELECT s.id, o.id AS other FROM {{ sides }} AS s JOIN {{ other_sides }} AS o ON o.keys = s.keys
)
SELECT r.x, r.y, r.n_both
FROM {{ rules }} AS r
LEFT JOIN same AS x_side ON x_side.id = r.x
LEFT JOIN same AS y_side ON y_side.id = r.y
WHERE NOT EXISTS (SELECT 1 FROM {{ others }} AS o WHERE o.x = x_side.other AND o.y = y_side.other)
{% if symmetric %}
    AND NOT EXISTS (SELECT 1 FROM {{ others }} AS o WHERE o.x = y_side.other AND o.y = x_side.other)
{% endif %}

-- name: not_secret
-- The rules that are no secret split and hold no secret itemset, on one side or across both.
-- In: rules(x, y, n_both), sides(id, keys), secrets(x, y: names, y empty for an itemset), spelling. Out: x, y, n_both.
{% from "macros.sql" import item_key %}
WITH secret AS (
    SELECT DISTINCT array_sort({{ sql.transform("x", "name", item_key("name", spelling)) }}) AS x,
        array_sort({{ sql.transform("y", "name", item_key("name", spelling)) }}) AS y
    FROM {{ secrets }} AS s
), part AS ( -- how many items of each secret itemset a side holds
    SELECT s.id, m.itemset, {{ sql.size("m.itemset") }} AS size, count(*) AS held
    FROM (SELECT id, {{ sql.unnest("keys") }} AS item FROM {{ sides }} AS s) AS s
    JOIN (SELECT x AS itemset, {{ sql.unnest("x") }} AS item FROM secret WHERE {{ sql.size("y") }} = 0) AS m ON m.item = s.item
    GROUP BY s.id, m.itemset
), meant AS (
    SELECT r.x, r.y
    FROM {{ rules }} AS r
    JOIN part AS x_side ON x_side.id = r.x
    JOIN part AS y_side ON y_side.id = r.y AND y_side.itemset = x_side.itemset
    WHERE r.x <> r.y AND x_side.held + y_side.held = x_side.size
    UNION ALL
    SELECT x_side.id, y_side.id FROM secret AS s JOIN {{ sides }} AS x_side ON x_side.keys = s.x JOIN {{ sides }} AS y_side ON y_side.keys = s.y
)
SELECT x, y, n_both FROM {{ rules }} AS r
WHERE NOT EXISTS (SELECT 1 FROM part AS p WHERE p.id = r.x AND p.held = p.size)
    AND NOT EXISTS (SELECT 1 FROM part AS p WHERE p.id = r.y AND p.held = p.size)
    AND NOT EXISTS (SELECT 1 FROM meant AS m WHERE m.x = r.x AND m.y = r.y)

-- name: listed
-- The commonest rules, by name. A symmetric rule has its first name on the left; an itemset has no right side.
-- In: rules(x, y, n_both), sides(id, names, keys), symmetric, most. Out: x, y, n_both.
{% set turn = (sql.at("x_side.keys", 1) ~ " > " ~ sql.at("y_side.keys", 1)) if symmetric else "FALSE" %}
SELECT * FROM (
    SELECT CASE WHEN {{ turn }} THEN y_side.names ELSE x_side.names END AS x,
        CASE WHEN r.x = r.y THEN {{ sql.cast(sql.list(), "texts") }} WHEN {{ turn }} THEN x_side.names ELSE y_side.names END AS y, r.n_both
    FROM {{ rules }} AS r JOIN {{ sides }} AS x_side ON x_side.id = r.x JOIN {{ sides }} AS y_side ON y_side.id = r.y
) AS named
ORDER BY n_both DESC, x, y
LIMIT {{ most }}
