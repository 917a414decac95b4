-- The item that each distinct cell of a wide table stands for. All of a column decides whether it is a flag.
-- In: table, columns, yes, no. Out: place (of the column, from 1), cell, value, item (NULL for none).
{% from "macros.sql" import trimmed %}
{% from "load/macros.sql" import cells %}
WITH seen AS (
    SELECT DISTINCT place, cell
    FROM (
        SELECT unnest(range(1, {{ columns | length + 1 }})) AS place, unnest({{ cells(columns) }}) AS cell
        FROM {{ table }} AS source
    )
), filled AS (
    SELECT place, cell, {{ trimmed("cell") }} AS value, {{ columns | map(attribute="name") | list | literal }}[place] AS name
    FROM seen
    WHERE {{ trimmed("cell") }} <> '?'
)
SELECT place, cell, value,
    CASE WHEN NOT bool_and(lower(value) IN {{ (yes + no) | literal }}) OVER (PARTITION BY place) THEN name || '=' || value
        WHEN lower(value) IN {{ yes | literal }} THEN name END AS item
FROM filled
