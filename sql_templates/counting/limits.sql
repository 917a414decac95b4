{# Size up a search before it runs, so that one which is too large can be refused. #}
{% from "macros.sql" import min_count %}

-- name: self_join
-- The size of a join of a table with itself.
-- In: table, key (some of its columns). Out: the pairs of rows that agree on the key.
SELECT coalesce(sum({{ sql.div("n * (n - 1)", 2) }}), 0)
FROM (SELECT count(*) AS n FROM {{ table }} AS s GROUP BY {{ key }}) AS s

-- name: cooccurrences
-- A bound on the first level's pairs, from how often a root and a usable item share a basket.
-- In: occurrences(t, i = root), roots, rows(t, i), usable, each_counted. Out: that bound.
SELECT coalesce(sum(b.n / {{ "2" if each_counted else "greatest(2, r.need)" }}), 0)
FROM {{ occurrences }} AS o
JOIN {{ roots }} AS r ON r.id = o.i
JOIN (
    SELECT t, count(*) AS n FROM {{ rows }} AS r WHERE i IN (SELECT i FROM {{ usable }} AS u) GROUP BY t
) AS b ON b.t = o.t

-- name: families
-- How far the children of each parent are certain to grow. A child loses some of its parent's baskets, and the
-- parent can spare only so many. With the children ranked by loss, any `reach` of those up to one rank lose no more
-- than that together. An inseparable child loses none, and has not been seen without its root.
-- In: nodes, parents(id, n), depth (the most reach that matters), confidence (the share of its baskets that a parent
-- must also keep). Out: rank, reach, children, inseparable ones.
SELECT place, reach, count(*), count(CASE WHEN loss = 0 AND x_only = 0 THEN 1 END)
FROM (
    SELECT *, least(place, {{ depth }}, coalesce({{ sql.div("spare", "nullif(loss, 0)") }}, place)) AS reach
    FROM (
        SELECT p.n - c.n AS loss, c.x_only,
            p.n - {{ "greatest(c.need, " ~ min_count({"count": 1, "share": confidence}, "p.n") ~ ")" if confidence else "c.need" }} AS spare,
            row_number() OVER (PARTITION BY c.parent ORDER BY c.n DESC, c.x_only <> 0) AS place
        FROM {{ nodes }} AS c JOIN {{ parents }} AS p ON p.id = c.parent
    ) AS c
) AS c
GROUP BY place, reach

-- name: longest
-- The longest baskets, which are the usual cause of a search that is too large.
-- In: baskets, how_many. Out: tid, n_rows.
SELECT tid, n_rows FROM {{ baskets }} AS b ORDER BY n_rows DESC, t LIMIT {{ how_many }}

-- name: too_deep
-- A script has a fixed number of levels. Fail, rather than give a short answer, if the data needs more.
-- In: frontier. Out: nothing of use.
SELECT CASE WHEN count(*) > 0
    THEN {{ sql.fail(("The search needs itemsets of more than " ~ depth ~ " items. Generate this script again with a larger --depth, or with --max-size.") | literal) }}
END IS NULL AS complete
FROM {{ frontier }} AS f
