-- The itemsets that are inside none of the first few, apart from themselves.
-- In: found(id, items, n), counts(id, n: how many of those hold it), n_longest. Out: items, n.
SELECT f.items, f.n
FROM {{ found }} AS f LEFT JOIN {{ counts }} AS k ON k.id = f.id
WHERE coalesce(k.n, 0) = {{ "CASE WHEN f.id < %d THEN 1 ELSE 0 END" % n_longest if n_longest else 1 }}
