-- All pairs of items, and those whose supports are within a factor of two, without listing them.
-- In: items. Out: candidates, prequalified.
WITH supports AS (
    SELECT grp, n, count(*) AS items FROM {{ items }} GROUP BY grp, n
), paired AS (
    SELECT b.n < 2 * a.n AS within_band,
        CASE WHEN a.n = b.n THEN {{ sql.div("a.items * (a.items - 1)", 2) }} ELSE a.items * b.items END AS pairs
    FROM supports AS a JOIN supports AS b ON b.grp = a.grp
    WHERE a.n <= b.n
)
SELECT coalesce(sum(pairs), 0) AS candidates, coalesce(sum(CASE WHEN within_band THEN pairs END), 0) AS prequalified
FROM paired
