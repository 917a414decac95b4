-- The baskets that a change leaves with no item, or adds with none. Each needs a row to stay in N.
-- In: after, changes, numbers(t, tid), first (new basket). Out: tid.
SELECT tid FROM {{ numbers }}
WHERE (t >= {{ first }} OR t IN (SELECT t FROM {{ changes.removed }})) AND t NOT IN (SELECT t FROM {{ after.rows }} AS r)
ORDER BY tid
