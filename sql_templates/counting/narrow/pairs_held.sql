-- What majority_companions.sql would cost.
-- In: holders(grp, tid), baskets. Out: the pairs of rows in those baskets.
SELECT coalesce(sum(b.n_rows * b.n_rows), 0) FROM {{ baskets }} AS b JOIN {{ holders }} AS h ON h.tid = b.tid AND h.grp = b.grp
