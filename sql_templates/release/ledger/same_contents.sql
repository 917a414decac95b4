-- Recognise the other baskets by their items, as when a window of numbered rows has moved on. Different shoppers
-- buy the same by chance, so an earlier batch counts only if far more of its longer baskets recur here than
-- recur within it, or within this source.
-- In: past, present, matched(t, id), shortest, share, fewest. Out: t, id, corrected.
WITH old AS (
    SELECT * FROM {{ past }} AS p WHERE id NOT IN (SELECT id FROM {{ matched }} AS m)
), new AS (
    SELECT * FROM {{ present }} AS n WHERE t NOT IN (SELECT t FROM {{ matched }} AS m)
), old_kind AS (
    SELECT batch, digest, count(*) AS n FROM old WHERE length >= {{ shortest }} GROUP BY batch, digest
), new_kind AS (
    SELECT digest, count(*) AS n FROM new WHERE length >= {{ shortest }} GROUP BY digest
), renumbered AS (
    SELECT o.batch
    FROM (
        SELECT o.batch, sum(o.n) AS n, sum(CASE WHEN o.n > 1 THEN o.n ELSE 0 END) AS twins,
            sum(CASE WHEN k.n IS NULL THEN 0 ELSE least(o.n, k.n) END) AS recurring
        FROM old_kind AS o LEFT JOIN new_kind AS k ON k.digest = o.digest GROUP BY o.batch
    ) AS o
    CROSS JOIN (SELECT sum(n) AS n, sum(CASE WHEN n > 1 THEN n ELSE 0 END) AS twins FROM new_kind) AS k
    WHERE o.recurring >= {{ fewest }}
        AND (o.recurring = o.n AND o.n = k.n OR o.recurring / least(o.n, k.n) >= {{ share }} + 2 * greatest(o.twins / o.n, k.twins / k.n))
)
SELECT n.t, o.id, FALSE AS corrected
FROM (SELECT t, digest, row_number() OVER (PARTITION BY digest ORDER BY t) AS k FROM new) AS n
JOIN (
    SELECT id, digest, row_number() OVER (PARTITION BY digest ORDER BY id) AS k FROM old WHERE batch IN (SELECT batch FROM renumbered)
) AS o ON o.digest = n.digest AND o.k = n.k
