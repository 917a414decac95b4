-- Count the items that each column of a lookup holds, to find the column to join on.
-- In: lines, text (their items are escaped), table, escaped (its cells are), columns. Out: n_items, example, and a count for each column.
{% from "macros.sql" import item_name %}
{% from "load/macros.sql" import stored %}
WITH items AS (
    SELECT DISTINCT {{ item_name("item", {"escaped": text}) }} AS name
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
