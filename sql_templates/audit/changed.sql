-- The rules of one data set that the other lacks. A symmetric rule may stand there in either direction.
-- In: rules(x, y, n_both) and sides(id, keys), others and other_sides likewise, symmetric. Out: x, y, n_both.
WITH same AS (
    SELECT s.id, o.id AS other FROM {{ sides }} AS s JOIN {{ other_sides }} AS o ON o.keys = s.keys
)
SELECT r.x, r.y, r.n_both
FROM {{ rules }} AS r
LEFT JOIN same AS x ON x.id = r.x
LEFT JOIN same AS y ON y.id = r.y
WHERE NOT EXISTS (SELECT 1 FROM {{ others }} AS o WHERE o.x = x.other AND o.y = y.other)
{% if symmetric %}
    AND NOT EXISTS (SELECT 1 FROM {{ others }} AS o WHERE o.x = y.other AND o.y = x.other)
{% endif %}
