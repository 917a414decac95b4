-- In: table. Out: n, its rows.
SELECT count(*) AS n FROM {{ table }} AS source
