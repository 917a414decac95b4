-- In: rules(x, y, n_x, n_y, grp, n_baskets). Out: items, n, grp, n_baskets, for each distinct side.
SELECT x AS items, n_x AS n, grp, n_baskets FROM {{ rules }} AS r
UNION
SELECT y AS items, n_y AS n, grp, n_baskets FROM {{ rules }} AS r
