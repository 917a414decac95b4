-- In: groups. Out: items, n, in the order of g.
SELECT items, n FROM {{ groups }} AS s ORDER BY g
