-- Nodes as whole itemsets, root included.
-- In: nodes, roots. Out: items, n, grp, n_baskets.
{% from "macros.sql" import together %}
SELECT {{ together("r.items", "c.items") }} AS items, c.n, r.grp, r.n_baskets
FROM {{ nodes }} AS c JOIN {{ roots }} AS r ON r.id = c.root
