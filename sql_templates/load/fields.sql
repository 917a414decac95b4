-- The first record of each list, for its field names and types.
-- In: table, column. Out: the fields.
SELECT unnest({{ column | ident }}[1]) FROM {{ table }} AS source
