-- The values that share a pool, with their lines.
-- In: pools, baskets(t, n_rows). Out: value, n_rows.
SELECT p.value, sum(b.n_rows) AS n_rows FROM {{ pools }} AS p JOIN {{ baskets }} AS b ON b.t = p.t
WHERE p.pool IS NULL
GROUP BY p.value
ORDER BY n_rows DESC, p.value
