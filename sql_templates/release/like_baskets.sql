-- For each wanted line, a random real basket that holds its item and is as near in length as any.
-- Draw 1 gives another basket than draw 0, if there is one.
-- In: wanted(t, i, draw), lines(t, i), bands(tid, band) of the source, new_bands(tid, band) of the release, salt.
-- Out: t, i, draw, donor.
WITH holder AS (
    SELECT l.i, b.band, l.t, row_number() OVER (PARTITION BY l.i, b.band ORDER BY l.t) - 1 AS k
    FROM {{ lines }} AS l JOIN {{ bands }} AS b ON b.tid = l.t
    WHERE l.i IN (SELECT i FROM {{ wanted }} AS w)
), nearest AS (
    SELECT w.t, w.i, w.draw, h.band,
        ({{ sql.luck(salt, "w.t", "w.i") }} % h.n + w.draw * (1 + {{ sql.luck(salt, "w.t") }} % greatest(1, h.n - 1))) % h.n AS k,
        row_number() OVER (PARTITION BY w.t, w.i, w.draw ORDER BY abs(h.band - b.band), h.n DESC, h.band) AS choice
    FROM {{ wanted }} AS w
    JOIN {{ new_bands }} AS b ON b.tid = w.t
    JOIN (SELECT i, band, count(*) AS n FROM holder GROUP BY i, band) AS h ON h.i = w.i
)
SELECT n.t, n.i, n.draw, h.t AS donor
FROM nearest AS n JOIN holder AS h ON h.i = n.i AND h.band = n.band AND h.k = n.k
WHERE n.choice = 1
