-- The itemsets up to a size, each as a rule with itself on both sides, so that they are compared as rules are.
-- In: sides(id, items, n), max_size or none. Out: items, x, y, n_both.
SELECT items, id AS x, id AS y, n AS n_both FROM {{ sides }} AS s
{% if max_size %}
WHERE {{ sql.size("items") }} <= {{ max_size }}
{% endif %}
