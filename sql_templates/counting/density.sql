-- The work of the first level by each strategy, from the counts of single items.
-- In: roots, universe. Out: root and item pairs, the blocks they would meet, the basket lines a join would.
SELECT r.n_roots * u.n_items, {{ sql.cast("r.n_roots", "double") }} * u.n_items * r.n_blocks, r.n * u.length
FROM (
    SELECT count(*) AS n_roots, sum(n) AS n, avg(least(n, n_baskets / 64 + 1)) AS n_blocks, min(need) AS need
    FROM {{ roots }}
) AS r
CROSS JOIN (
    SELECT count(*) AS n_items, sum(n / n_baskets) / count(DISTINCT grp) AS length
    FROM {{ universe }} AS u
    WHERE n >= (SELECT min(need) FROM {{ roots }})
) AS u
