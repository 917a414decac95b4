-- Each stored line by the name of its item.
-- In: source(tid, item), names. Out: tid, name.
SELECT s.tid, n.name
FROM {{ source }} AS s JOIN {{ names }} AS n ON n.item = s.item
WHERE s.tid IS NOT NULL AND n.name IS NOT NULL
