-- Whole baskets from all over the data, and a fair share of the lines that have no tid.
-- In: lines, limit. Out: tid, item, both as text.
SELECT CAST(tid AS VARCHAR) AS tid, CAST(item AS VARCHAR) AS item
FROM {{ lines }} AS lines
ORDER BY CASE WHEN lines.tid IS NULL THEN hash(-{{ sql.row_id() }}) ELSE hash(lines.tid) END
LIMIT {{ limit }}
