-- The splits that are rules.
-- In: splits(x, y, n_both), sides. Out: x, y, n_both.
{% from "macros.sql" import holds %}
SELECT s.x, s.y, s.n_both
FROM {{ splits }} AS s
JOIN {{ sides }} AS x ON x.id = s.x
JOIN {{ sides }} AS y ON y.id = s.y
WHERE {{ holds(criterion, "s.n_both", "x.n", "y.n", "x.n_baskets") }}{{ " AND s.x < s.y" if criterion.symmetric }}
