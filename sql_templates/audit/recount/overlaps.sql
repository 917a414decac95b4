-- An item that two of the secrets' names would claim: two categories, or a category and the item's own name.
-- In: members, named (items that share a secret with a category). Out: name, one claim, the other.
SELECT name, min(category), max(category)
FROM (
    SELECT category, name FROM {{ members }} AS m
    {% for name in named %}
    UNION ALL SELECT {{ name | literal }}, {{ name | literal }}
    {% endfor %}
) AS m
GROUP BY name
HAVING count(*) > 1
ORDER BY name
LIMIT 1
