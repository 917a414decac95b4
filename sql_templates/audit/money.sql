-- The money of each item. Decimals add up the same in any order.
-- In: lines(tid, item, ...), value (a column of them), spelling. Out: name, money, odd (a value that is no number).
{% from "macros.sql" import item_key, item_name, trimmed %}
SELECT name, sum(money) AS money, min(odd) AS odd
FROM (
    SELECT {{ item_key(item_name("item", spelling), spelling) }} AS name, money, odd
    FROM (
        SELECT item, sum(money) AS money, min(CASE WHEN money IS NULL THEN {{ trimmed(value) }} END) AS odd
        FROM (SELECT item, {{ value }}, try_cast({{ value }} AS DECIMAL(18, 4)) AS money FROM {{ lines }} AS l WHERE tid IS NOT NULL) AS l
        GROUP BY item
    ) AS l
) AS l
WHERE name IS NOT NULL
GROUP BY name
