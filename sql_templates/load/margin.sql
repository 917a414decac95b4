-- The rows of totals in a pivot table, or else its other rows.
-- In: table, key, total (the pattern of their key), wanted (true for the totals). Out: the same columns.
SELECT * FROM {{ table }} AS source
WHERE coalesce(regexp_full_match(regexp_replace(lower(CAST({{ key[0] | ident }} AS VARCHAR)), '[ :]', '', 'g'), {{ total | literal }}), false) = {{ wanted | literal }}
