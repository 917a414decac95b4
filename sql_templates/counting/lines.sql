-- In: rows(t, i). Out: t, i, without repeats.
SELECT DISTINCT t, i FROM {{ rows }} AS r
