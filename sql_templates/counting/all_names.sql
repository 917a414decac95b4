-- Every item name once, in order.
-- In: names. Out: name.
SELECT DISTINCT name FROM {{ names }} WHERE name IS NOT NULL ORDER BY name
