-- In: source(tid). Out: n (the number of baskets), n_keyless (lines with no tid).
SELECT count(DISTINCT tid) AS n, count(*) - count(tid) AS n_keyless FROM {{ source }} AS s
