{# Rules between two rare pairs, found through an inverted index. #}
{% from "macros.sql" import holds, slot, where_baskets %}

-- name: pair_baskets
-- The baskets of each pair, found by listing the pairs of each basket.
-- In: lines(t, i), pairs(id, items), n_baskets. Out: t, i (the pair).
{% set some_lines %}(SELECT t, i FROM {{ lines }} AS l {{ where_baskets("t", slice, n_baskets) }}){% endset %}
SELECT l.t, p.id AS i
FROM (
    SELECT a.t, {{ slot("a.i", "b.i") }} AS slot
    FROM {{ some_lines }} AS a JOIN {{ some_lines }} AS b ON b.t = a.t
    WHERE a.i < b.i
    {{ sql.fence() }}
) AS l
JOIN (SELECT id, {{ slot(sql.at("items", 1), sql.at("items", 2)) }} AS slot FROM {{ pairs }}) AS p ON p.slot = l.slot

-- name: index
-- An inverted index: each rare pair under every two of its baskets, where it is not alone.
-- In: held(t, i), pairs, rare. Out: id, a, b (its items), n, t, other (the baskets).
WITH pair AS {{ sql.whole() }} (
    SELECT {{ sql.cast("id", "int") }} AS id, {{ sql.at("items", 1) }} AS a, {{ sql.at("items", 2) }} AS b, {{ sql.cast("n", "int") }} AS n
    FROM {{ pairs }} WHERE n <= {{ rare }}
), rare AS {{ sql.whole() }} (
    SELECT p.id AS i, h.t FROM {{ held }} AS h JOIN pair AS p ON p.id = h.i
), entries AS {{ sql.whole() }} (
    SELECT x.i, x.t, y.t AS other FROM rare AS x JOIN rare AS y ON y.i = x.i WHERE x.t < y.t
)
SELECT p.id, p.a, p.b, p.n, f.t, f.other
FROM entries AS f
SEMI JOIN (SELECT t, other FROM entries GROUP BY t, other HAVING count(*) > 1) AS s ON s.t = f.t AND s.other = f.other
JOIN pair AS p ON p.id = f.i

-- name: rules
-- The rules between two rare pairs. Two that share k baskets stand together in the index k (k - 1) / 2 times.
-- In: index, pairs, criterion. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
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

-- name: common
-- The pairs that are left to grow as roots.
-- In: pairs, rare (the most baskets of a rare pair). Out: the columns of pairs.
SELECT * FROM {{ pairs }} WHERE n > {{ rare }}

-- name: common_baskets
-- The baskets of the pairs that are left to grow.
-- In: held(t, i), pairs. Out: t, i.
SELECT t, i FROM {{ held }} AS h WHERE i IN (SELECT id FROM {{ pairs }})
