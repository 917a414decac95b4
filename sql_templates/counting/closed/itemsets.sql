-- The closed or maximal itemsets that are short enough, with their group.
-- In: found(items, n), items, max_size. Out: items, n, grp, n_baskets.
SELECT f.items, f.n, i.grp, i.n_baskets
FROM {{ found }} AS f JOIN {{ items }} AS i ON i.i = {{ sql.at("f.items", 1) }}
{% if max_size %}
WHERE {{ sql.size("f.items") }} <= {{ max_size }}
{% endif %}
