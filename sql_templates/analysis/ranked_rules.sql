-- Number stored rules in their order.
-- In: rules. Out: place, which rises but may skip, and the same columns.
SELECT {{ sql.row_id() }} AS place, * FROM {{ rules }} AS r
