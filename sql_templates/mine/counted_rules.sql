-- The rules that still hold once `both` is counted.
-- In: rules, criterion[, counts(id, n) where n_both was only a bound]. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% from "macros.sql" import holds %}
SELECT r.items AS x, r.y, {{ "k.n AS n_both" if counts else "r.n_both" }}, r.n_x, r.n_y, r.grp, r.n_baskets
FROM {{ rules }} AS r
{% if counts %}
JOIN {{ counts }} AS k ON k.id = r.id
WHERE {{ holds(criterion, "k.n", "r.n_x", "r.n_y", "r.n_baskets") }}
{% endif %}
