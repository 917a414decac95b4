-- How the basket ids of several files stand to each other.
-- In: lines(part, tid, item). Out: ids in several files, those of them with the same items in each, whether a file counts 1, 2, 3, ...
WITH basket AS (
    SELECT part, tid, bit_xor(DISTINCT {{ sql.luck("item") }}) AS digest FROM {{ lines }} AS l WHERE tid IS NOT NULL GROUP BY part, tid
)
SELECT r.n, r.n_same, p.numbered
FROM (
    SELECT count(*) AS n, count(CASE WHEN same THEN 1 END) AS n_same
    FROM (SELECT min(digest) = max(digest) AS same FROM basket GROUP BY tid HAVING count(*) > 1) AS b
) AS r
CROSS JOIN (
    SELECT coalesce(bool_or(numbered), FALSE) AS numbered
    FROM (SELECT min(try_cast(tid AS BIGINT)) = 1 AND max(try_cast(tid AS BIGINT)) = count(*) AS numbered FROM basket GROUP BY part) AS b
) AS p
