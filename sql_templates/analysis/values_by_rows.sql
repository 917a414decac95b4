-- The money in the baskets that hold each itemset: in all their lines, and in the itemset's own. One row a basket.
-- In: itemsets(id, named, items) of one size, size, holders(t, i = the itemset's id), amounts(t, i, amount),
--     totals(t, amount). Out: named, value, item_value.
{% set places = range(1, size + 1) %}
SELECT s.named, {{ sql.cast("v.value", "double") }} AS value, {{ sql.cast("v.item_value", "double") }} AS item_value
FROM (
    SELECT h.id, sum(b.amount) AS value, sum({% for k in places %}{{ " + " if k > 1 }}a{{ k }}.amount{% endfor %}) AS item_value
    FROM (
        SELECT s.id, h.t{% for k in places %}, {{ sql.at("s.items", k) }} AS i{{ k }}{% endfor %}

        FROM {{ holders }} AS h JOIN {{ itemsets }} AS s ON s.id = h.i
    ) AS h
    -- Every row finds its match. LEFT keeps the planner from hashing the holders, which are by far the most.
    LEFT JOIN {{ totals }} AS b ON b.t = h.t
    {% for k in places %}
    LEFT JOIN {{ amounts }} AS a{{ k }} ON a{{ k }}.t = h.t AND a{{ k }}.i = h.i{{ k }}
    {% endfor %}
    GROUP BY h.id
) AS v
JOIN {{ itemsets }} AS s ON s.id = v.id
