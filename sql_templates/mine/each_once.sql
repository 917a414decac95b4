-- In: itemsets. Out: items, n, grp, n_baskets, without repeats.
SELECT DISTINCT items, n, grp, n_baskets FROM {{ itemsets }} AS s
{% if max_size %}
WHERE {{ sql.size("items") }} <= {{ max_size }}
{% endif %}
