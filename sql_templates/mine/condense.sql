-- Maximal itemsets have no frequent superset; closed ones have none with the same count.
-- In: lattice. Out: id, items, n, grp, n_baskets.
SELECT * FROM {{ lattice.sides }}
WHERE id NOT IN (
    SELECT l.rest FROM {{ lattice.links }} AS l
{% if condense == "closed" %}
    JOIN {{ lattice.sides }} AS s ON s.id = l.id WHERE s.n = l.n_rest
{% endif %}
)
{% if max_size %}
    AND {{ sql.size("items") }} <= {{ max_size }}
{% endif %}
