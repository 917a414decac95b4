{# What a change does to a column of money. #}

-- name: items
-- The money of each item. Decimals add up the same in any order.
-- In: lines(tid, item, ...), value (a column of them), number (its amount), spelling. Out: name, money, odd (a value that is no number).
{% from "macros.sql" import item_key, item_name, trimmed %}
SELECT name, sum(money) AS money, min(odd) AS odd
FROM (
    SELECT {{ item_key(item_name("item", spelling), spelling) }} AS name, money, odd
    FROM (
        SELECT item, sum(money) AS money, min(CASE WHEN money IS NULL THEN {{ trimmed(value) }} END) AS odd
        FROM (SELECT item, {{ value }}, try_cast({{ number }} AS DECIMAL(18, 4)) AS money FROM {{ lines }} AS l WHERE tid IS NOT NULL) AS l
        GROUP BY item
    ) AS l
) AS l
WHERE name IS NOT NULL
GROUP BY name

-- name: odd
-- In: items. Out: a value that is no number, if there is one.
SELECT min(odd) FROM {{ items }} AS i

-- name: drift
-- The items, or categories, whose money moved by the largest share. The first row is the total.
-- In: before, after (both from `items`), how_many[, categories(name, category)]. Out: name, before, after.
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
ORDER BY name IS NULL DESC, abs(now - was) / nullif(abs(was), 0) DESC NULLS FIRST, abs(now - was) DESC, name
LIMIT {{ how_many + 1 }}
