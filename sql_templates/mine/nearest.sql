-- The pairs that are not coherent, by min(both, neither) / max(X only, Y only).
-- In: pairs(root, item, n), data.items[, containing]. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% from "macros.sql" import contains_any, scd %}
{% set pair = sql.list("x.i", "y.i") %}
SELECT {{ sql.list("x.i") }} AS x, {{ sql.list("y.i") }} AS y, p.n AS n_both, x.n AS n_x, y.n AS n_y, x.grp, x.n_baskets
FROM {{ pairs }} AS p
JOIN {{ data.items }} AS x ON x.i = p.root
JOIN {{ data.items }} AS y ON y.i = p.item
WHERE {{ scd("p.n", "x.n", "y.n", "x.n_baskets") }} <= 0 AND {{ contains_any(pair, containing) }}
ORDER BY least(p.n, x.n_baskets - x.n - y.n + p.n) / greatest(x.n - p.n, y.n - p.n, 1) DESC, p.n DESC, x.i, y.i
LIMIT {{ how_many }}
