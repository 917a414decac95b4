-- In: data.baskets. Out: the type of tid.
SELECT typeof(tid) FROM {{ data.baskets }} LIMIT 1
