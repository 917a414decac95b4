-- The itemsets that a search grows from. What grows from a root must stay in `need` of its baskets.
-- In: itemsets(id, items, n, grp, n_baskets), floor. Out: the same columns, and need.
{% from "macros.sql" import need %}
SELECT * FROM (
    SELECT id, items, n, grp, n_baskets, {{ need(floor, "n", "n_baskets") }} AS need FROM {{ itemsets }} AS s
) AS s
WHERE n >= need
