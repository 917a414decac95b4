-- The source's lines that leave their basket, also those that another line of the same item replaces.
-- In: removed(t, i), added(t, i), arrivals(t, i). Out: t, i.
SELECT t, i FROM {{ removed }} AS r
UNION ALL
(SELECT t, i FROM {{ arrivals }} AS a EXCEPT SELECT t, i FROM {{ added }} AS a)
