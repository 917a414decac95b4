-- In: full, opened{{ " (in slices of the baskets)" if sliced }}. Out: root, item, n (an upper bound).
SELECT root, item, n FROM {{ full }} AS f WHERE item IS NOT NULL
UNION ALL
{% if sliced %}
SELECT root, item, {{ sql.cast("sum(n)", "bigint") }} AS n FROM {{ opened }} AS o GROUP BY root, item
{% else %}
SELECT root, item, n FROM {{ opened }} AS o
{% endif %}
