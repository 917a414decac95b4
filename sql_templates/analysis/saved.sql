{# Saved rules, found again in other data. #}
-- name: cells
-- The four cells of each saved rule in each group. An itemset with no count there is in none of its baskets.
-- a, b, c and d are the cells that measures use: for X => not Y, those of X and "not Y".
-- In: rules(place, x, y, xy, negative), itemsets(id, named, grp), counts(id, n), groups.
-- Out: place, grp, n_both, n_x_only, n_y_only, n_neither, a, b, c, d.
WITH counted AS (
    SELECT s.named, s.grp, c.n FROM {{ itemsets }} AS s JOIN {{ counts }} AS c ON c.id = s.id
), cells AS (
    SELECT r.place, r.negative, g.grp, coalesce(xy.n, 0) AS n_both,
        coalesce(x.n, 0) - coalesce(xy.n, 0) AS n_x_only, coalesce(y.n, 0) - coalesce(xy.n, 0) AS n_y_only,
        g.n_baskets - coalesce(x.n, 0) - coalesce(y.n, 0) + coalesce(xy.n, 0) AS n_neither
    FROM {{ rules }} AS r
    CROSS JOIN {{ groups }} AS g
    {% for side in ["x", "y", "xy"] %}
    LEFT JOIN counted AS {{ side }} ON {{ side }}.named = r.{{ side }} AND {{ side }}.grp = g.grp
    {% endfor %}
)
SELECT place, grp, n_both, n_x_only, n_y_only, n_neither,
{% for cell, plain, negated in [("a", "n_both", "n_x_only"), ("b", "n_x_only", "n_both"), ("c", "n_y_only", "n_neither"), ("d", "n_neither", "n_y_only")] %}
    CASE WHEN negative THEN {{ negated }} ELSE {{ plain }} END AS {{ cell }}{{ "," if not loop.last }}
{% endfor %}
FROM cells

-- name: splits
-- The saved rules in each group that has the items of their left side. y is NULL where it lacks one of the right side's.
-- In: rules(place, x, y, negative), itemsets(id, named, grp). Out: place, grp, negative, x, y (ids in itemsets).
SELECT r.place, x.grp, r.negative, x.id AS x, y.id AS y
FROM {{ rules }} AS r
JOIN {{ itemsets }} AS x ON x.named = r.x
LEFT JOIN {{ itemsets }} AS y ON y.named = r.y AND y.grp = x.grp

-- name: pairs
-- Saved links as pairs of item ids, where a group has both items.
-- In: splits, itemsets(id, items), cells. Out: id, place, grp, x, y, n_both.
SELECT {{ sql.row_id() }} AS id, s.place, s.grp, {{ sql.at("x.items", 1) }} AS x, {{ sql.at("y.items", 1) }} AS y, c.n_both
FROM {{ splits }} AS s
JOIN {{ itemsets }} AS x ON x.id = s.x
JOIN {{ itemsets }} AS y ON y.id = s.y
JOIN {{ cells }} AS c ON c.place = s.place AND c.grp = s.grp

-- name: links
-- The link test's result for each of those.
-- In: pairs, tested(x, y, chance, holds). Out: place, grp, chance, holds.
SELECT p.place, p.grp, t.chance, t.holds FROM {{ pairs }} AS p JOIN {{ tested }} AS t ON t.x = p.x AND t.y = p.y
