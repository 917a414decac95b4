-- In: full, opened. Out: root, item, n (an upper bound).
SELECT root, item, n FROM {{ full }} AS f WHERE item IS NOT NULL
UNION ALL
SELECT root, item, n FROM {{ opened }} AS o
