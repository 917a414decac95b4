-- In: pairs, rare. Out: the rows of the pairs that are not rare.
SELECT * FROM {{ pairs }} WHERE n > {{ rare }}
