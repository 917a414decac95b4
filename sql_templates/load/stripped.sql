-- Remove whatever matches a pattern from each value of a column.
-- In: table, column, pattern. Out: the same columns.
SELECT * REPLACE (regexp_replace(trim(CAST({{ column | ident }} AS VARCHAR)), {{ pattern | literal }}, '', 'g') AS {{ column | ident }})
FROM {{ table }} AS source
