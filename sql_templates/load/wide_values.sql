-- The distinct cells of each column of a wide table, and whether each would mean "present" as a flag or a quantity.
-- In: table, columns, absent (words). Out: place (of the column, from 1), cell, value (trimmed), n (its rows), present.
{% from "macros.sql" import trimmed %}
{% from "load/macros.sql" import cells %}
WITH seen AS (
    SELECT place, cell, count(*) AS n
    FROM (
        SELECT unnest(range(1, {{ columns | length + 1 }})) AS place, unnest({{ cells(columns) }}) AS cell
        FROM {{ table }} AS source
    )
    GROUP BY place, cell
)
SELECT place, cell, {{ trimmed("cell") }} AS value, n,
    lower(value) NOT IN {{ absent | literal }} AND coalesce(TRY_CAST(replace(value, ',', '.') AS DOUBLE) > 0, true) AS present
FROM seen
WHERE value <> '?'
