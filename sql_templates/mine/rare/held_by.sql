-- In: held(t, i), pairs. Out: t, i, for these pairs only.
SELECT t, i FROM {{ held }} AS h WHERE i IN (SELECT id FROM {{ pairs }})
