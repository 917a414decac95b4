-- How far the children of each parent are certain to grow. A child loses some of its parent's baskets, and the
-- parent can spare only so many. With the children ranked by loss, any `reach` of those up to one rank lose no more
-- than that together. An inseparable child loses none, and has not been seen without its root.
-- In: nodes, parents(id, n), depth (the most reach that matters), confidence (the share of its baskets that a parent
-- must also keep). Out: rank, reach, children, inseparable ones.
{% from "macros.sql" import min_count %}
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
