-- The first line whose values do not fit the attributes.
-- In: records(line, places, cells), width. Out: line.
SELECT line FROM {{ records }}
WHERE CASE WHEN places IS NULL THEN len(cells) <> {{ width }} ELSE list_max(places) >= {{ width }} END
ORDER BY line
LIMIT 1
