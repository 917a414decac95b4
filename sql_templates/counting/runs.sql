{# Cut a large source into runs of tids, and its rows into slices of the baskets. #}
{% from "macros.sql" import where_baskets %}

-- name: span
-- Which tids a source starts with, or has in all.
-- In: source(tid)[, limit: how many rows to read]. Out: the lowest and the highest.
SELECT min(tid), max(tid) FROM (SELECT tid FROM {{ source }} AS s{{ " LIMIT %d" % limit if limit }}) AS s

-- name: rows
-- The rows of one run.
-- In: source(tid, ...), low, high. Out: the columns of source.
SELECT * FROM {{ source }} AS s WHERE tid BETWEEN {{ low }} AND {{ high }}

-- name: baskets
-- The baskets of one run.
-- In: baskets(t, ...), first, end. Out: the columns of baskets.
SELECT * FROM {{ baskets }} AS b WHERE t >= {{ first }} AND t < {{ end }}

-- name: in_order
-- The rows of a source that could not be cut into short runs, in the order of their baskets.
-- In: rows(t, ...). Out: the same columns.
SELECT * FROM {{ rows }} AS r ORDER BY t

-- name: slice
-- The part of a table that is about one slice of the baskets.
-- In: table(t, ...), slice, n_baskets. Out: the columns of table.
SELECT * FROM {{ table }} AS o {{ where_baskets("t", slice, n_baskets) }}
