-- In: data.items, items. Out: i, name.
SELECT i, name FROM {{ data.items }} WHERE i IN ({{ items | join(", ") }}) ORDER BY i
