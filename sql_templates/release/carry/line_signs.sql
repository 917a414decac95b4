-- The signs that a column of the line would lead back to the line's basket.
-- In: sample, field. Out: the fields of release.columns.LineSigns.
WITH line AS (
    SELECT t, i, min({{ field }}) AS value FROM {{ sample }} AS s WHERE i IS NOT NULL GROUP BY t, i
), ordered AS ( -- in the order of the values, is a line's neighbour of the same basket?
    SELECT t, t = lag(t) OVER (ORDER BY value, {{ sql.luck("t", "i") }}) AS beside_own
    FROM line WHERE value IS NOT NULL
), basket AS (
    SELECT t, count(value) AS n, count(DISTINCT value) AS n_values FROM line GROUP BY t
)
SELECT l.n_lines, l.n_values, i.follows_item, b.longest, b.n_long, b.n_all_different,
    coalesce(u.n_beside_own / greatest(1, u.n - 1), 0), coalesce(b.pairs / greatest(1, u.n * (u.n - 1)), 0)
FROM (SELECT count(value) AS n_lines, count(DISTINCT value) AS n_values FROM line) AS l
CROSS JOIN (
    SELECT coalesce(max(n_values) <= 1 AND max(n) > 1, FALSE) AS follows_item
    FROM (SELECT count(*) AS n, count(DISTINCT value) AS n_values FROM line GROUP BY i) AS i
) AS i
CROSS JOIN (
    SELECT coalesce(max(n), 0) AS longest, count(CASE WHEN n > 1 THEN 1 END) AS n_long,
        count(CASE WHEN n > 1 AND n_values = n THEN 1 END) AS n_all_different, sum(n * (n - 1)) AS pairs
    FROM basket
) AS b
CROSS JOIN (SELECT count(*) AS n, count(CASE WHEN beside_own THEN 1 END) AS n_beside_own FROM ordered) AS u
