{# Cut a large source into runs of tids. #}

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
