-- An empty table of rules.
-- Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{{ sql.values({"x": "ints", "y": "ints", "n_both": "bigint", "n_x": "bigint", "n_y": "bigint", "grp": "text", "n_baskets": "bigint"}, []) }}
