-- What a lookup says of each stored item. Both sides are cleaned as items are, and compared as text.
-- In: lines, text (their items are escaped), table, escaped (its cells are), key, value. Out: item, label (its commonest value), rival (another).
{% from "macros.sql" import item_name %}
{% from "load/macros.sql" import stored %}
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
    SELECT item, {{ item_name("item", {"escaped": text}) }} AS name
    FROM (SELECT DISTINCT item FROM {{ lines }} AS lines WHERE tid IS NOT NULL) AS items
) AS items
LEFT JOIN said ON said.name = items.name
WHERE items.name IS NOT NULL
