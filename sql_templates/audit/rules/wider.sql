-- A secret that reaches two or more items further is checked again with each neighbour added.
-- In: secrets, neighbours. Out: the columns of secrets.sql.
SELECT {{ sql.row_id() }} AS id, grp, secret, names, {{ sql.cast("NULL", "int") }} AS n_left, extra, FALSE AS own
FROM (
    SELECT DISTINCT s.grp, s.secret, array_sort(array_append(s.names, b.name)) AS names, s.extra - 1 AS extra
    FROM {{ secrets }} AS s JOIN {{ neighbours }} AS b ON b.id = s.id
    WHERE s.extra > 1
) AS s
