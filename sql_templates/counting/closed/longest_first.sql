-- Number some itemsets from 0, longest first. Like ones stand together, and so share bitmap words.
-- In: found(items, n). Out: id, items, n.
SELECT row_number() OVER (ORDER BY {{ sql.size("items") }} DESC, items) - 1 AS id, items, n FROM {{ found }} AS f
