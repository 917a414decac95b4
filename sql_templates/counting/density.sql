-- The work of the first level, from the counts of single items.
-- In: meeting. Out: the fields of counting.meeting.Density.
{% from "counting/partners.sql" import usable %}
SELECT r.n_roots * u.n_items, {{ sql.cast("r.n_roots", "double") }} * u.n_items * r.n_blocks, r.n, u.length, r.share
FROM (
    SELECT count(*) AS n_roots, sum(n) AS n, avg(least(n, n_baskets / {{ sql.word_bits }} + 1)) AS n_blocks,
        exp(sum(n * ln(need / n)) / sum(n)) AS share
    FROM {{ meeting.roots.table }}
) AS r
CROSS JOIN (
    SELECT count(*) AS n_items, sum(n / n_baskets) / count(DISTINCT grp) AS length FROM {{ usable(meeting) }} AS u
) AS u
