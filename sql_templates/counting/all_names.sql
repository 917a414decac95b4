-- In: names. Out: name.
SELECT DISTINCT name FROM {{ names }} WHERE name IS NOT NULL ORDER BY name
