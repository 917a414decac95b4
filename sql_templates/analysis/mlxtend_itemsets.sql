-- Itemsets under mlxtend's column names.
-- In: table, grouped. Out: support, itemsets[, group].
SELECT support, items AS itemsets{{ ", " ~ "group" | ident if grouped }} FROM {{ table }} AS t
