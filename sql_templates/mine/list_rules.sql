-- Rules with lists of items for sides, in place of ids.
-- In: splits, sides. Out: x, y, n_both, n_x, n_y, grp, n_baskets, items (both sides together).
{% from "macros.sql" import together %}
SELECT x.items AS x, y.items AS y, r.n_both, x.n AS n_x, y.n AS n_y, x.grp, x.n_baskets,
    {{ together("x.items", "y.items") }} AS items
FROM {{ splits }} AS r
JOIN {{ sides }} AS x ON x.id = r.x
JOIN {{ sides }} AS y ON y.id = r.y
