-- The rules that hold if `both` is as large as it can be. For coherence this implies the paper's
-- prequalification: the supports of the sides are within a factor of two.
-- In: nodes, left(items, n), roots, criterion, size (of the left sides), tied (whether the roots are as long).
-- Out: id, root, items, y, n_both (an upper bound), n_x, n_y, grp, n_baskets.
{% from "macros.sql" import holds %}
SELECT c.id, c.root, c.items, r.items AS y, least(c.n, x.n) AS n_both, x.n AS n_x, r.n AS n_y, r.grp, r.n_baskets
FROM {{ nodes }} AS c
JOIN {{ roots }} AS r ON r.id = c.root
JOIN {{ left }} AS x ON {% for place in range(1, size + 1) %}{{ sql.at("x.items", place) }} = {{ sql.at("c.items", place) }}{{ " AND " if not loop.last }}{% endfor %}

WHERE {{ holds(criterion, "least(c.n, x.n)", "x.n", "r.n", "r.n_baskets") }}
{% if tied %}
    -- Sides of one length meet twice. The commoner is the root.
    AND (x.n < r.n OR x.n = r.n AND {{ sql.at("c.items", 1) }} < {{ sql.at("r.items", 1) }})
{% endif %}
