-- The items, or categories, whose money moved most. The first row is the total.
-- In: before, after (both from money.sql), how_many[, categories(name, category)]. Out: name, before, after.
WITH item AS (
    SELECT name, money AS was, 0 AS now FROM {{ before }} AS b UNION ALL SELECT name, 0, money FROM {{ after }} AS a
), summed AS (
{% if categories %}
    SELECT c.category AS name, coalesce(sum(was), 0) AS was, coalesce(sum(now), 0) AS now
    FROM item AS i JOIN {{ categories }} AS c ON c.name = i.name WHERE c.category IS NOT NULL GROUP BY c.category
{% else %}
    SELECT name, coalesce(sum(was), 0) AS was, coalesce(sum(now), 0) AS now FROM item GROUP BY name
{% endif %}
)
SELECT name, {{ sql.cast("was", "double") }}, {{ sql.cast("now", "double") }}
FROM (
    SELECT {{ sql.cast("NULL", "text") }} AS name, coalesce(sum(was), 0) AS was, coalesce(sum(now), 0) AS now FROM item
    UNION ALL
    SELECT * FROM summed WHERE was <> now
) AS d
ORDER BY name IS NULL DESC, abs(now - was) DESC, name
LIMIT {{ how_many + 1 }}
