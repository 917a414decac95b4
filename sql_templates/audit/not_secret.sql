-- The rules that are no secret split and hold no secret itemset, on one side or across both.
-- In: rules(x, y, n_both), sides(id, keys), secrets(x, y: names, y empty for an itemset), spelling. Out: x, y, n_both.
{% from "macros.sql" import item_key %}
WITH secret AS (
    SELECT DISTINCT array_sort({{ sql.transform("x", "name", item_key("name", spelling)) }}) AS x,
        array_sort({{ sql.transform("y", "name", item_key("name", spelling)) }}) AS y
    FROM {{ secrets }} AS s
), part AS ( -- how many items of each secret itemset a side holds
    SELECT s.id, m.itemset, {{ sql.size("m.itemset") }} AS size, count(*) AS held
    FROM (SELECT id, {{ sql.unnest("keys") }} AS item FROM {{ sides }} AS s) AS s
    JOIN (SELECT x AS itemset, {{ sql.unnest("x") }} AS item FROM secret WHERE {{ sql.size("y") }} = 0) AS m ON m.item = s.item
    GROUP BY s.id, m.itemset
), meant AS (
    SELECT r.x, r.y
    FROM {{ rules }} AS r
    JOIN part AS x_side ON x_side.id = r.x
    JOIN part AS y_side ON y_side.id = r.y AND y_side.itemset = x_side.itemset
    WHERE r.x <> r.y AND x_side.held + y_side.held = x_side.size
    UNION ALL
    SELECT x_side.id, y_side.id FROM secret AS s JOIN {{ sides }} AS x_side ON x_side.keys = s.x JOIN {{ sides }} AS y_side ON y_side.keys = s.y
)
SELECT x, y, n_both FROM {{ rules }} AS r
WHERE NOT EXISTS (SELECT 1 FROM part AS p WHERE p.id = r.x AND p.held = p.size)
    AND NOT EXISTS (SELECT 1 FROM part AS p WHERE p.id = r.y AND p.held = p.size)
    AND NOT EXISTS (SELECT 1 FROM meant AS m WHERE m.x = r.x AND m.y = r.y)
