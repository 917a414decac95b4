{# Match the items to a table of their labels or categories, and put those to use. #}
{% from "macros.sql" import item_name %}
{% from "load/macros.sql" import stored, text %}

-- name: distinct
-- Count the different values of some columns.
-- In: table, names. Out: a count for each name.
SELECT {% for name in names %}count(DISTINCT {{ name | ident }}) AS n{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ table }} AS source

-- name: matches
-- Count the items that each column of a lookup holds, to find the column to join on.
-- In: lines, items_escaped, table, escaped (its cells are), columns. Out: n_items, example, and a count for each column.
WITH items AS (
    SELECT DISTINCT {{ item_name("item", {"escaped": items_escaped}) }} AS name
    FROM (SELECT DISTINCT item FROM {{ lines }} AS lines WHERE tid IS NOT NULL) AS items
), held AS (
    SELECT DISTINCT place, {{ item_name("cell", {"escaped": escaped}) }} AS name
    FROM (
    {% for column in columns %}
        {{ "UNION ALL " if not loop.first }}SELECT DISTINCT {{ loop.index }} AS place, {{ sql.cast(stored(column.name | ident, column.kind), "text") }} AS cell FROM {{ table }} AS source
    {% endfor %}
    ) AS cells
)
SELECT count(DISTINCT items.name) AS n_items, min(items.name) AS example
{% for column in columns %}
    , count(CASE WHEN place = {{ loop.index }} THEN 1 END) AS n{{ loop.index }}
{% endfor %}
FROM items LEFT JOIN held ON held.name = items.name

-- name: lookup
-- What a lookup says of each stored item. Both sides are cleaned as items are, and compared as text.
-- In: lines, items_escaped, table, escaped (its cells are), key, value. Out: item, label (its commonest value), rival (another).
WITH pairs AS (
    SELECT name, label, count(*) AS n
    FROM (
        SELECT {{ item_name(stored(key.name | ident, key.kind), {"escaped": escaped}) }} AS name,
            {{ item_name(stored(value.name | ident, value.kind), {"escaped": escaped}) }} AS label
        FROM {{ table }} AS source
    )
    WHERE label IS NOT NULL
    GROUP BY name, label
), said AS (
    SELECT name, {{ sql.collect("label", "-n, label") }} AS labels FROM pairs GROUP BY name
)
SELECT item, {{ sql.at("labels", 1) }} AS label, {{ sql.at("labels", 2) }} AS rival
FROM (
    SELECT item, {{ item_name("item", {"escaped": items_escaped}) }} AS name
    FROM (SELECT DISTINCT item FROM {{ lines }} AS lines WHERE tid IS NOT NULL) AS items
) AS items
LEFT JOIN said ON said.name = items.name
WHERE items.name IS NOT NULL

-- name: missing
-- The items that a lookup lacks.
-- In: found(item, label). Out: n, example.
SELECT count(*) AS n, {{ sql.cast("min(item)", "text") }} AS example FROM {{ found }} WHERE label IS NULL

-- name: labels
-- The commonest label of each item, since descriptions vary from line to line.
-- In: table, item, label. Out: item, label.
SELECT item, {{ sql.at(sql.collect("label", "-n, label"), 1) }} AS label
FROM (
    SELECT item, label, count(*) AS n
    FROM (SELECT {{ stored(item.name | ident, item.kind) }} AS item, {{ text(label) }} AS label FROM {{ table }} AS source)
    GROUP BY item, label
)
WHERE item IS NOT NULL AND label IS NOT NULL
GROUP BY item

-- name: clash
-- An item to which a lookup gives two values.
-- In: found(item, label, rival). Out: item, label, rival.
SELECT {{ sql.cast("item", "text") }} AS name, label, rival FROM {{ found }} WHERE rival IS NOT NULL ORDER BY item LIMIT 1

-- name: require_one_value
-- Fail if a lookup gives an item two values to roll up to.
-- In: found(item, rival). Out: nothing.
SELECT {{ sql.fail("'The lookup gives the item ' || item || ' more than one value. --roll-up needs one.'") }} IS NULL AS single
FROM {{ found }}
WHERE rival IS NOT NULL

-- name: rolled_up
-- Each item replaced by its value in a lookup. Without one the line names no item, and its basket stays.
-- In: lines, found(item, label), rest (the other columns of the lines). Out: tid, item and those.
SELECT lines.tid, found.label AS item{% for name in rest %}, lines.{{ name }}{% endfor %}

FROM {{ lines }} AS lines
LEFT JOIN {{ found }} AS found ON found.item = lines.item
