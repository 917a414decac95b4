-- In: changes.added, data.names. Out: t, names.
SELECT l.t, array_sort(array_agg(i.name))
FROM {{ changes.added }} AS l JOIN {{ data.names }} AS i ON i.i = l.i
GROUP BY l.t
