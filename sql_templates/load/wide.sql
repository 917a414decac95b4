-- A line per item of a wide table, and one with no item for each empty basket.
-- In: table, key, columns, by, carried, values (from wide_values), attributes (the places that give column=value).
-- Out: tid, item[, grp], c0, ...
{% from "load/macros.sql" import cells, rest, tid %}
WITH meanings AS MATERIALIZED (
    SELECT place, cell, rtrim({{ columns | map(attribute="name") | list | literal }}[place]) AS name,
        CASE WHEN place IN CAST({{ (attributes or []) | literal }} AS BIGINT[]) THEN name || '=' || value WHEN present THEN name END AS item
    FROM {{ values }}
), listed AS MATERIALIZED (
    SELECT {{ tid(key) }} AS tid{{ rest(by, carried) }}, {{ sql.row_id() }} AS row, {{ cells(columns) }} AS cells FROM {{ table }} AS source
), held AS MATERIALIZED (
    SELECT c.* EXCLUDE (place, cell), m.item
    FROM (
        SELECT * EXCLUDE (cells), unnest(range(1, {{ columns | length + 1 }})) AS place, unnest(cells) AS cell FROM listed
    ) AS c
    JOIN meanings AS m ON m.place = c.place AND m.cell = c.cell
    WHERE m.item IS NOT NULL
)
SELECT tid, item{{ ", * EXCLUDE (tid, item, row)" if by or carried }} FROM held
UNION ALL
SELECT tid, NULL{{ ", * EXCLUDE (tid, row, cells)" if by or carried }} FROM listed ANTI JOIN held USING (row)
