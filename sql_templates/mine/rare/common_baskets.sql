-- The baskets of the pairs that are left to grow.
-- In: held(t, i), pairs. Out: t, i.
SELECT t, i FROM {{ held }} AS h WHERE i IN (SELECT id FROM {{ pairs }})
