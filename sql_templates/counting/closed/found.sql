-- What all levels found, as itemsets.
-- In: levels, leaves_only, distinct (whether several roots may lead to one itemset). Out: items, n, checksum.
SELECT {{ "DISTINCT " if distinct }}array_sort(items) AS items, n, checksum
FROM (
{% for level in levels %}
    SELECT items, n, checksum FROM {{ level }}{{ " WHERE NOT extended" if leaves_only }}{{ " UNION ALL" if not loop.last }}
{% endfor %}
) AS f
