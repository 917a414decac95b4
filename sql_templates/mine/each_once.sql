-- Itemsets that several roots may have led to, each once.
-- In: itemsets, max_size. Out: items, n, grp, n_baskets.
SELECT DISTINCT items, n, grp, n_baskets FROM {{ itemsets }} AS s
{% if max_size %}
WHERE {{ sql.size("items") }} <= {{ max_size }}
{% endif %}
