-- The candidates that are in enough baskets.
-- In: candidates, counts(id, n), diffsets (whether those are of the baskets lost).
-- Out: id, parent, item, sibling, parent_item, n, need.
{% set n = "c.n_parent - coalesce(k.n, 0)" if diffsets else "k.n" %}
SELECT c.id, c.parent, c.item, c.sibling, c.parent_item, {{ n }} AS n, c.need
FROM {{ candidates }} AS c
LEFT JOIN {{ counts }} AS k ON k.id = c.id
WHERE {{ n }} >= c.need
