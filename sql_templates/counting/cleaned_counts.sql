-- In: source, names, lines. Out: the rows with a tid, those with an item too, and the distinct ones.
SELECT (SELECT count(tid) FROM {{ source }} AS s), (SELECT coalesce(sum(n_rows), 0) FROM {{ names }}), (SELECT count(item) FROM {{ lines }})
