-- The splits that are rules, a symmetric one in just one direction. With no criterion, every split once.
-- In: splits(x, y, n_both), sides, criterion. Out: x, y, n_both.
{% from "macros.sql" import holds %}
SELECT s.x, s.y, s.n_both
FROM {{ splits }} AS s
JOIN {{ sides }} AS x ON x.id = s.x
JOIN {{ sides }} AS y ON y.id = s.y
WHERE {{ holds(criterion, "s.n_both", "x.n", "y.n", "x.n_baskets") if criterion else "TRUE" }}
{% if not criterion or criterion.symmetric %}
    AND s.x < s.y
{% endif %}
