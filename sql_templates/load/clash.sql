-- An item to which a lookup gives two values.
-- In: found(item, label, rival). Out: item, label, rival.
SELECT {{ sql.cast("item", "text") }} AS name, label, rival FROM {{ found }} WHERE rival IS NOT NULL ORDER BY item LIMIT 1
