-- The itemsets that a search grows from. What grows from a root must stay in `need` of its baskets.
-- In: itemsets(id, items, n, grp, n_baskets). Out: the same, and need.
{% from "macros.sql" import min_count %}
SELECT * FROM (
    SELECT id, items, n, grp, n_baskets,
    {% if floor.majority %}
        greatest({{ floor.count }}, {{ sql.div("n", 2) }} + 1) AS need
    {% else %}
        {{ min_count(floor, "n_baskets") }} AS need
    {% endif %}
    FROM {{ itemsets }} AS s
) AS s
WHERE n >= need
