-- What each basket came to, in the shape of `amounts`.
-- In: amounts(t, amount). Out: t, i (always 0), amount.
SELECT t, 0 AS i, sum(amount) AS amount FROM {{ amounts }} AS a GROUP BY t
