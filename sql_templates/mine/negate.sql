-- From rules between X and the absence of Y, to the counts of X and Y themselves.
-- In: rules, criterion, once (whether either side could have been the root). Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% from "macros.sql" import holds %}
SELECT * FROM (
    SELECT x, y, n_x - n_both AS n_both, n_x, n_baskets - n_y AS n_y, grp, n_baskets FROM {{ rules }}
) AS r
WHERE {{ holds(criterion, "n_both", "n_x", "n_y", "n_baskets") }}
{% if once %}
    -- The commoner side was always a root.
    AND (n_x < n_y OR n_x = n_y AND {{ sql.at("x", 1) }} < {{ sql.at("y", 1) }})
{% endif %}
