-- The commonest rules, by name. A symmetric rule has its first name on the left; an itemset has no right side.
-- In: rules(x, y, n_both), sides(id, names, keys), symmetric, most. Out: x, y, n_both.
{% set turn = (sql.at("x.keys", 1) ~ " > " ~ sql.at("y.keys", 1)) if symmetric else "FALSE" %}
SELECT * FROM (
    SELECT CASE WHEN {{ turn }} THEN y.names ELSE x.names END AS x,
        CASE WHEN r.x = r.y THEN {{ sql.cast(sql.list(), "texts") }} WHEN {{ turn }} THEN x.names ELSE y.names END AS y, r.n_both
    FROM {{ rules }} AS r JOIN {{ sides }} AS x ON x.id = r.x JOIN {{ sides }} AS y ON y.id = r.y
) AS named
ORDER BY n_both DESC, x, y
LIMIT {{ most }}
