-- The baskets that go out again: those recognised, and each inserted basket whose donor is among them.
-- In: ledger, matched(t, id, corrected), first (new basket). Out: t, id, corrected.
SELECT t, id, corrected FROM {{ matched }} AS m
UNION ALL
SELECT {{ sql.cast((first - 1) ~ " + row_number() OVER (ORDER BY id)", "basket") }}, id, FALSE
FROM {{ ledger }} AS l
WHERE kind = 'basket' AND tid IS NULL AND origin IN (SELECT id FROM {{ matched }} AS m)
