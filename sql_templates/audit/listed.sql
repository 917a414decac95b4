-- The commonest rules, by name. A symmetric rule has its first name on the left; an itemset has no right side.
-- In: rules(x, y, n_both), sides(id, names, keys), symmetric, most. Out: x, y, n_both.
{% set turn = (sql.at("x_side.keys", 1) ~ " > " ~ sql.at("y_side.keys", 1)) if symmetric else "FALSE" %}
SELECT * FROM (
    SELECT CASE WHEN {{ turn }} THEN y_side.names ELSE x_side.names END AS x,
        CASE WHEN r.x = r.y THEN {{ sql.cast(sql.list(), "texts") }} WHEN {{ turn }} THEN x_side.names ELSE y_side.names END AS y, r.n_both
    FROM {{ rules }} AS r JOIN {{ sides }} AS x_side ON x_side.id = r.x JOIN {{ sides }} AS y_side ON y_side.id = r.y
) AS named
ORDER BY n_both DESC, x, y
LIMIT {{ most }}
