-- What makes some amounts whole numbers, and the largest of them.
-- In: amounts(amount). Out: scale, largest.
SELECT max(CASE WHEN amount = round(amount) THEN 1 WHEN amount = round(amount, 2) THEN 100 ELSE 1000000 END) AS scale,
    max(abs(amount)) AS largest
FROM {{ amounts }} AS a
