-- A line per item of a wide table, and one with no item for each empty basket.
-- In: table, key, by, columns, meanings. Out: tid, item[, grp].
{% from "load/macros.sql" import cells, grp, tid %}
WITH listed AS MATERIALIZED (
    SELECT {{ tid(key) }} AS tid{{ grp(by) }}, {{ sql.row_id() }} AS row, {{ cells(columns) }} AS cells FROM {{ table }} AS source
), held AS MATERIALIZED (
    SELECT c.* EXCLUDE (place, cell), m.item
    FROM (
        SELECT * EXCLUDE (cells), unnest(range(1, {{ columns | length + 1 }})) AS place, unnest(cells) AS cell FROM listed
    ) AS c
    JOIN {{ meanings }} AS m ON m.place = c.place AND m.cell = c.cell
    WHERE m.item IS NOT NULL
)
SELECT tid, item{{ ", grp" if by }} FROM held
UNION ALL
SELECT tid, NULL{{ ", grp" if by }} FROM listed ANTI JOIN held USING (row)
