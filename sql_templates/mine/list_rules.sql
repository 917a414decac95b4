-- In: found. Out: x, y, n_both, n_x, n_y, grp, n_baskets, items, with lists for sides.
{% from "macros.sql" import together %}
SELECT x.items AS x, y.items AS y, r.n_both, x.n AS n_x, y.n AS n_y, x.grp, x.n_baskets,
    {{ together("x.items", "y.items") }} AS items
FROM {{ found.splits }} AS r
JOIN {{ found.sides }} AS x ON x.id = r.x
JOIN {{ found.sides }} AS y ON y.id = r.y
