-- In: names. Out: name.
SELECT DISTINCT name FROM {{ names }} ORDER BY name
