-- The source with clean item names. Repeats stay: they count once, and finding them would double the time.
-- In: source(tid, item), names. Out: tid, item.
SELECT s.tid, n.name AS item
FROM {{ source }} AS s
LEFT JOIN (SELECT name, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n ON n.item = s.item
WHERE s.tid IS NOT NULL
