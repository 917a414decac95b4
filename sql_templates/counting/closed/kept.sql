-- The closed or maximal itemsets.
-- In: found, dropped(id), items, max_size. Out: id, items, n, grp, n_baskets.
SELECT f.id, f.items, f.n, i.grp, i.n_baskets
FROM {{ found }} AS f
ANTI JOIN {{ dropped }} AS d ON d.id = f.id
JOIN {{ items }} AS i ON i.i = {{ sql.at("f.items", 1) }}
{% if max_size %}
WHERE {{ sql.size("f.items") }} <= {{ max_size }}
{% endif %}
