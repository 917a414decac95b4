-- The sets of items that differ only in case, commonest first.
-- In: names[, among: names to look for]. Out: names, n.
SELECT array_sort(array_distinct(array_agg(name))) AS names, sum(n_rows) AS n
FROM {{ names }}
WHERE lower(name) IN (
{% if among %}
    {% for name in among %}lower({{ name | literal }}){{ ", " if not loop.last }}{% endfor %}

{% else %}
    SELECT lower(name) FROM {{ names }} WHERE lower(name) <> name
{% endif %}
)
GROUP BY lower(name)
HAVING min(name) <> max(name)
ORDER BY n DESC, names
