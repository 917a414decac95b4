-- A line for each item of a list, and one with no item for an empty list.
-- In: lists(tid, ..., items), kind (of the elements), padding (words that are no items). Out: tid, item, the rest.
{% from "load/macros.sql" import stored %}
WITH filled AS (
    SELECT * REPLACE (
        list_filter(items, lambda e: {{ "e IS NOT NULL" if kind != "other" else "CAST(e AS VARCHAR) <> ''" }}
{% if padding %}
            AND trim(CAST(e AS VARCHAR)) NOT IN {{ padding | literal }}
{% endif %}
        ) AS items
    )
    FROM {{ lists }}
), spread AS (
    SELECT tid, unnest(CASE WHEN len(items) > 0 THEN items ELSE [NULL] END) AS item, * EXCLUDE (tid) FROM filled
)
SELECT * EXCLUDE (items) REPLACE ({{ stored("item", kind) }} AS item) FROM spread
