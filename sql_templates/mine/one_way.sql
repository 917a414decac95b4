-- In: splits, in both directions. Out: x, y, n_both, in one.
SELECT x, y, n_both FROM {{ splits }} AS s WHERE x < y
