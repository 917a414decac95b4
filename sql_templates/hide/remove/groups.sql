-- Baskets that are the same once cut down. `place` orders the groups by their first baskets.
-- In: members(items, tid_order). Out: place, items, n.
SELECT row_number() OVER (ORDER BY min(tid_order), items) AS place, items, count(*) AS n FROM {{ members }} AS m GROUP BY items
