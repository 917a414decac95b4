-- The four cells of each saved rule in each group. An itemset with no count there is in none of its baskets.
-- a, b, c and d are the cells that measures use: for X => not Y, those of X and "not Y".
-- In: rules(place, antecedent, consequent, negative), named(id, names), itemsets(id, named, grp), counts(id, n), groups.
-- Out: place, grp, n_both, n_x_only, n_y_only, n_neither, a, b, c, d.
{% from "macros.sql" import together %}
WITH counted AS (
    SELECT s.named, s.grp, c.n FROM {{ itemsets }} AS s JOIN {{ counts }} AS c ON c.id = s.id
), numbered AS (
    SELECT r.place, r.negative, x.id AS x, y.id AS y, xy.id AS xy
    FROM {{ rules }} AS r
    JOIN {{ named }} AS x ON x.names = r.antecedent
    JOIN {{ named }} AS y ON y.names = r.consequent
    JOIN {{ named }} AS xy ON xy.names = {{ together("r.antecedent", "r.consequent") }}
), cells AS (
    SELECT r.place, r.negative, g.grp, coalesce(xy.n, 0) AS n_both,
        coalesce(x.n, 0) - coalesce(xy.n, 0) AS n_x_only, coalesce(y.n, 0) - coalesce(xy.n, 0) AS n_y_only,
        g.n_baskets - coalesce(x.n, 0) - coalesce(y.n, 0) + coalesce(xy.n, 0) AS n_neither
    FROM numbered AS r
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
