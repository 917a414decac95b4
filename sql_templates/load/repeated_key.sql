-- Whether any key has two rows.
-- In: table, key. Out: one row if so.
SELECT 1 FROM {{ table }} AS source
WHERE {{ key[0] | ident }} IS NOT NULL
GROUP BY {{ key | map("ident") | join(", ") }}
HAVING count(*) > 1
LIMIT 1
