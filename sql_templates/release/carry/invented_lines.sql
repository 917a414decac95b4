-- The arriving lines that have no values yet.
-- In: arrivals, known(t, i). Out: t, i.
SELECT t, i FROM {{ arrivals }} AS a WHERE NOT EXISTS (SELECT 1 FROM {{ known }} AS k WHERE k.t = a.t AND k.i = a.i)
