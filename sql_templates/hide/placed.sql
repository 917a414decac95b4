-- In: numbers(t, tid). Out: t, tid, place (from 0, in the order of tid).
SELECT t, tid, row_number() OVER (ORDER BY tid) - 1 AS place FROM {{ numbers }} AS b
