-- The four cells of each rule. A symmetric rule is turned so that its rarer side is on the left.
-- a, b, c and d are the cells that measures use: for X <=> not Y, those of X and "not Y".
-- In: splits(x, y, n_both, ...), sides, turned, negative. Out: the columns of splits, n_x_only, n_y_only, n_neither, a, b, c, d[, negative].
{% set turn = "(x.n > y.n OR x.n = y.n AND x.place > y.place)" if turned else "FALSE" %}
SELECT *,
{% if negative %}
    n_x_only AS a, n_both AS b, n_neither AS c, n_y_only AS d, TRUE AS negative
{% else %}
    n_both AS a, n_x_only AS b, n_y_only AS c, n_neither AS d
{% endif %}
FROM (
    SELECT CASE WHEN {{ turn }} THEN s.y ELSE s.x END AS x, CASE WHEN {{ turn }} THEN s.x ELSE s.y END AS y,
        s.* EXCEPT (x, y),
        CASE WHEN {{ turn }} THEN y.n ELSE x.n END - s.n_both AS n_x_only,
        CASE WHEN {{ turn }} THEN x.n ELSE y.n END - s.n_both AS n_y_only,
        x.n_baskets - x.n - y.n + s.n_both AS n_neither
    FROM {{ splits }} AS s
    JOIN {{ sides }} AS x ON x.id = s.x
    JOIN {{ sides }} AS y ON y.id = s.y
) AS r
