-- What the sketch found: the full buckets of one item, and the items counted in the other full buckets.
-- In: full, counts, sliced (whether `counts` comes in slices of the baskets). Out: root, item, n (an upper bound).
SELECT root, item, n FROM {{ full }} AS f WHERE item IS NOT NULL
UNION ALL
{% if sliced %}
SELECT root, item, {{ sql.cast("sum(n)", "bigint") }} AS n FROM {{ counts }} AS o GROUP BY root, item
{% else %}
SELECT root, item, n FROM {{ counts }} AS o
{% endif %}
