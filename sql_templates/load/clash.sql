-- An item to which a lookup gives two values.
-- In: found(item, label, rival). Out: item, label, rival.
SELECT CAST(item AS VARCHAR), label, rival FROM {{ found }} WHERE rival IS NOT NULL ORDER BY item LIMIT 1
