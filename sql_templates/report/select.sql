-- In: table. Out: its rows, in order.
SELECT * FROM {{ table }} AS t{{ " LIMIT " ~ limit ~ " OFFSET " ~ offset if limit is defined }}
