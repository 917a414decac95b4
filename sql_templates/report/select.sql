-- A table's rows, or one page of them.
-- In: table, and optionally limit and offset. Out: its rows, in order.
SELECT * FROM {{ table }} AS t{{ " LIMIT " ~ limit ~ " OFFSET " ~ offset if limit is defined }}
