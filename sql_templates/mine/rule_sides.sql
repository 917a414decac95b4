-- The distinct sides of some rules, with ids.
-- In: rules(x, y, n_x, n_y, grp, n_baskets). Out: id, items, n, grp, n_baskets.
SELECT {{ sql.small_id() }} AS id, * FROM (
    SELECT x AS items, n_x AS n, grp, n_baskets FROM {{ rules }} AS r
    UNION
    SELECT y AS items, n_y AS n, grp, n_baskets FROM {{ rules }} AS r
) AS s
