-- In: filed. Out: the comparisons that rules.sql will make.
SELECT coalesce(sum({{ sql.div("n * (n - 1)", 2) }}), 0) FROM (SELECT count(*) AS n FROM {{ filed }} GROUP BY t, other) AS f
