-- In: data.items. Out: name.
SELECT DISTINCT name FROM {{ data.items }} ORDER BY name
