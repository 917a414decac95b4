-- The roots, and the nodes of each level as whole itemsets.
-- In: roots, levels (tables of nodes). Out: items, n, grp, n_baskets.
{% from "macros.sql" import together %}
SELECT items, n, grp, n_baskets FROM {{ roots }}
{% for nodes in levels %}
UNION ALL
SELECT {{ together("r.items", "c.items") }} AS items, c.n, r.grp, r.n_baskets
FROM {{ nodes }} AS c JOIN {{ roots }} AS r ON r.id = c.root
{% endfor %}
