-- Each basket's place in the order of its tid.
-- In: numbers(t, tid). Out: t, tid, place (from 0).
SELECT t, tid, row_number() OVER (ORDER BY tid) - 1 AS place FROM {{ numbers }} AS b
