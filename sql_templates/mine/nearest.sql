-- The pairs that are not coherent, by min(both, neither) / max(X only, Y only): the first few of each group.
-- In: pairs(root, item, n), items, how_many, grouped[, containing]. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% from "macros.sql" import contains_any, scd %}
{% set order = "least(p.n, a.n_baskets - a.n - b.n + p.n) / greatest(a.n - p.n, b.n - p.n, 1) DESC, p.n DESC, a.i, b.i" %}
SELECT {{ sql.list("a.i") }} AS x, {{ sql.list("b.i") }} AS y, p.n AS n_both, a.n AS n_x, b.n AS n_y, a.grp, a.n_baskets
FROM {{ pairs }} AS p
JOIN {{ items }} AS a ON a.i = p.root
JOIN {{ items }} AS b ON b.i = p.item
WHERE {{ scd("p.n", "a.n", "b.n", "a.n_baskets") }} <= 0 AND {{ contains_any(sql.list("a.i", "b.i"), containing) }}
{% if grouped %}
QUALIFY row_number() OVER (PARTITION BY a.grp ORDER BY {{ order }}) <= {{ how_many }}
{% else %}
ORDER BY {{ order }}
LIMIT {{ how_many }}
{% endif %}
