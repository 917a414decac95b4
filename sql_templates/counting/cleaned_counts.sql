-- Account for the rows of a source that is stored without being encoded.
-- In: source, names. Out: the rows with a tid, and those with an item too.
SELECT (SELECT count(tid) FROM {{ source }} AS s), (SELECT coalesce(sum(n_rows), 0) FROM {{ names }})
