-- What a lookup says of each stored item. Both sides are cleaned as items are, and compared as text.
-- In: lines, escaped, table, table_escaped, key, value. Out: item, label (its commonest value), rival (another).
{% from "macros.sql" import item_name, trimmed %}
{% from "load/macros.sql" import stored %}
WITH pairs AS (
    SELECT name, label, count(*) AS n
    FROM (
        SELECT {{ item_name(stored(key.name | ident, key.kind), {"escaped": table_escaped}) }} AS name,
            {{ item_name(stored(value.name | ident, value.kind), {"escaped": table_escaped}) }} AS label
        FROM {{ table }} AS source
    )
    WHERE label IS NOT NULL
    GROUP BY name, label
), said AS (
    SELECT name, list(label ORDER BY n DESC, label) AS labels FROM pairs GROUP BY name
)
SELECT item, labels[1] AS label, labels[2] AS rival
FROM (SELECT DISTINCT item FROM {{ lines }} AS lines WHERE tid IS NOT NULL) AS items
LEFT JOIN said ON said.name = {{ item_name("item", {"escaped": escaped}) }}
WHERE {{ trimmed("item") }} IS NOT NULL
