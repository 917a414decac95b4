-- Count the basket ids that several files use.
-- In: table(cs_file), key. Out: n, the keys that occur in more than one file.
SELECT count(*) AS n
FROM (
    SELECT 1 FROM {{ table }}
    WHERE {{ key[0] | ident }} IS NOT NULL
    GROUP BY {{ key | map("ident") | join(", ") }}
    HAVING min(cs_file) < max(cs_file)
)
