-- The source with clean item names, each line once.
-- In: source(tid, item), names. Out: tid, item.
SELECT l.tid, n.name AS item
FROM (
    SELECT DISTINCT s.tid, n.i
    FROM {{ source }} AS s
    LEFT JOIN (SELECT i, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n ON n.item = s.item
    WHERE s.tid IS NOT NULL
) AS l
LEFT JOIN {{ names }} AS n ON n.i = l.i
