-- The rules between two rare pairs. Two that share k baskets stand together in the index k (k - 1) / 2 times.
-- In: index, pairs, criterion. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% from "macros.sql" import holds %}
{# Naming both sides stops DuckDB from grouping each before the join. #}
{% set both = sql.cast("round(sqrt(2 * count(f.id - g.id)) + 0.5)", "bigint") %}
SELECT x.items AS x, y.items AS y, m.n_both, x.n AS n_x, y.n AS n_y, x.grp, x.n_baskets
FROM (
    SELECT f.id AS x_id, g.id AS y_id, {{ both }} AS n_both
    FROM {{ index }} AS f JOIN {{ index }} AS g ON g.t = f.t AND g.other = f.other
    WHERE f.b < g.b AND f.a <> g.a AND f.b <> g.a AND greatest(f.n, g.n) < 2 * least(f.n, g.n)
    GROUP BY f.id, g.id
    HAVING 2 * {{ both }} > max(greatest(f.n, g.n))
) AS m
JOIN {{ pairs }} AS x ON x.id = m.x_id
JOIN {{ pairs }} AS y ON y.id = m.y_id
WHERE {{ holds(criterion, "m.n_both", "x.n", "y.n", "x.n_baskets") }}
