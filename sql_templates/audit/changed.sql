-- The rules of one data set that the other lacks. A symmetric rule may stand there in either direction.
-- In: rules(x, y, n_both) and sides(id, keys), others and other_sides likewise, symmetric. Out: x, y, n_both.
WITH same AS (
    SELECT s.id, o.id AS other FROM {{ sides }} AS s JOIN {{ other_sides }} AS o ON o.keys = s.keys
)
SELECT r.x, r.y, r.n_both
FROM {{ rules }} AS r
LEFT JOIN same AS x_side ON x_side.id = r.x
LEFT JOIN same AS y_side ON y_side.id = r.y
WHERE NOT EXISTS (SELECT 1 FROM {{ others }} AS o WHERE o.x = x_side.other AND o.y = y_side.other)
{% if symmetric %}
    AND NOT EXISTS (SELECT 1 FROM {{ others }} AS o WHERE o.x = y_side.other AND o.y = x_side.other)
{% endif %}
