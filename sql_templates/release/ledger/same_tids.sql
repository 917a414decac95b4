-- Recognise baskets by their tid. Tids may start again in each extract, so those of an earlier batch count only
-- if most of the ones that recur hold the same items. The others among them have been corrected.
-- In: past, present. Out: t, id, corrected.
WITH shared AS (
    SELECT n.t, p.id, p.batch, p.digest <> n.digest AS corrected FROM {{ present }} AS n JOIN {{ past }} AS p ON p.tid = n.tid
), trusted AS (
    SELECT batch FROM shared GROUP BY batch HAVING 2 * count(CASE WHEN corrected THEN 1 END) <= count(*)
)
SELECT t, id, corrected
FROM (
    SELECT *, row_number() OVER (PARTITION BY t ORDER BY corrected, batch DESC) AS choice
    FROM shared WHERE batch IN (SELECT batch FROM trusted)
) AS s
WHERE choice = 1
