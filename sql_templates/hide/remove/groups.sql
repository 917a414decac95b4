-- Baskets that are the same once cut down.
-- In: members(t, items), data.baskets. Out: items, n, first_tid.
SELECT m.items, count(*) AS n, min(b.tid) AS first_tid
FROM {{ members }} AS m JOIN {{ data.baskets }} AS b ON b.t = m.t
GROUP BY m.items
