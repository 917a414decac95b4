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
