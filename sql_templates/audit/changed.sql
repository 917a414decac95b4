-- What holds in one data set and not in the other, leaving out the secrets and what contains them.
-- In: held, other (both from patterns.sql), secrets(x, y: empty for an itemset). Out: x, y, n_both.
{% from "macros.sql" import item_key, together %}
WITH secret AS (
    SELECT array_sort({{ sql.transform("x", "name", item_key("name", spelling)) }}) AS x,
        array_sort({{ sql.transform("y", "name", item_key("name", spelling)) }}) AS y
    FROM {{ secrets }}
), gone AS (
    SELECT * FROM {{ held }} AS h
    WHERE NOT EXISTS (SELECT 1 FROM {{ other }} AS o WHERE o.x_key = h.x_key AND o.y_key = h.y_key)
)
SELECT g.x, g.y, g.n_both
FROM gone AS g
WHERE NOT EXISTS (
    SELECT 1 FROM secret AS s
    WHERE s.x = g.x_key AND s.y = g.y_key OR {{ sql.size("s.y") }} = 0 AND {{ sql.has_all(together("g.x_key", "g.y_key"), "s.x") }}
)
ORDER BY n_both DESC, x, y
