-- Items that differ only in case.
-- In: data.items[, among: names to look for]. Out: names, n.
SELECT array_sort(array_distinct(array_agg(name))) AS names, sum(n) AS n
FROM {{ data.items }}
WHERE lower(name) IN (
{% if among %}
    {% for name in among %}lower({{ name | literal }}){{ ", " if not loop.last }}{% endfor %}

{% else %}
    SELECT lower(name) FROM {{ data.items }} WHERE lower(name) <> name
{% endif %}
)
GROUP BY lower(name)
HAVING min(name) <> max(name)
ORDER BY n DESC, names
