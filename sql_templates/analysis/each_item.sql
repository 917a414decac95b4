-- Every item as a basket of its own, in the order of the names.
-- In: items. Out: basket, i.
SELECT row_number() OVER (ORDER BY name) AS basket, i FROM {{ items }} AS i
