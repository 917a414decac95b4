-- Where every moved line is once the exchanges are made.
-- In: moves (so far), proposal, outcome. Out: origin, t, i.
WITH made AS (
    SELECT origin, taker AS t, i FROM {{ proposal }} AS p WHERE exchange IN (SELECT exchange FROM {{ outcome }} AS o WHERE made)
)
SELECT origin, t, i FROM {{ moves }} AS m WHERE NOT EXISTS (SELECT 1 FROM made WHERE made.origin = m.origin AND made.i = m.i)
UNION ALL
SELECT {{ sql.cast("origin", "basket") }}, {{ sql.cast("t", "basket") }}, i FROM made WHERE origin <> t
