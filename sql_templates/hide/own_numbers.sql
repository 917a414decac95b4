-- In: data.baskets. Out: t, tid (the same).
SELECT t, t AS tid FROM {{ data.baskets }} AS b
