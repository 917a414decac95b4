-- Recognise baskets by their tid. Tids may start again in each extract, so those of an earlier batch count only if
-- the baskets under them are mostly the same, or alike: one within the other, or sharing half their items. In dense
-- data any two baskets are alike, so each is also compared with the one that had the next tid.
-- In: past, present, lines (of the ledger), source(t, i). Out: t, id, corrected.
WITH shared AS (
    SELECT n.t, n.length, p.id, p.batch, p.digest <> n.digest AS corrected, lead(p.id) OVER (PARTITION BY p.batch ORDER BY p.tid) AS next_id
    FROM {{ present }} AS n JOIN {{ past }} AS p ON p.tid = n.tid
), same AS (
    SELECT batch FROM shared GROUP BY batch HAVING 2 * count(CASE WHEN corrected THEN 1 END) <= count(*)
), doubtful AS (
    SELECT * FROM shared WHERE batch NOT IN (SELECT batch FROM same)
), compared AS (
    SELECT t, length, batch, id, TRUE AS own FROM doubtful UNION ALL SELECT t, length, batch, next_id, FALSE FROM doubtful
), alike AS (
    SELECT c.batch, c.own
    FROM compared AS c
    JOIN {{ past }} AS p ON p.id = c.id
    JOIN {{ source }} AS s ON s.t = c.t
    JOIN {{ lines }} AS l ON l.id = c.id AND l.i = s.i AND l.kind <> 'added'
    GROUP BY c.batch, c.own, c.t, c.length, p.length
    HAVING count(*) = least(c.length, p.length) OR 3 * count(*) >= c.length + p.length
), trusted AS (
    SELECT batch FROM same
    UNION ALL
    SELECT a.batch
    FROM alike AS a JOIN (SELECT batch, count(*) AS n FROM doubtful GROUP BY batch) AS d ON d.batch = a.batch
    GROUP BY a.batch, d.n
    HAVING 2 * count(CASE WHEN a.own THEN 1 END) > d.n + count(CASE WHEN NOT a.own THEN 1 END)
        AND count(CASE WHEN NOT a.own THEN 1 END) <= 0.8 * d.n
)
SELECT t, id, corrected
FROM (
    SELECT *, row_number() OVER (PARTITION BY t ORDER BY corrected, batch DESC) AS choice
    FROM shared WHERE batch IN (SELECT batch FROM trusted)
) AS s
WHERE choice = 1
