-- The first record with values beyond the last column.
-- In: records, width. Out: line, size.
SELECT line, len(cells) AS size
FROM {{ records }}
WHERE len(cells) > {{ width }} AND trim(array_to_string(cells[{{ width + 1 }}:], '')) <> ''
ORDER BY line
LIMIT 1
