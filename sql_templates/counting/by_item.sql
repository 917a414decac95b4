{# The lines of a large, sparse source, sorted by item. counting/by_item.py says why. #}

-- name: pieces
-- Cut the item ids into ranges with about as many rows.
-- In: names, rows_each. Out: the id after each range, in order.
SELECT max(i) + 1 AS next_id
FROM (SELECT i, sum(n_rows) OVER (ORDER BY i ROWS UNBOUNDED PRECEDING) AS so_far FROM {{ names }} AS m) AS m
GROUP BY {{ sql.div("so_far", rows_each) }}
ORDER BY next_id

-- name: lines
-- The rows of one range of items in order, without each that repeats the one before it.
-- In: rows(t, i), piece. Out: t, i.
SELECT t, i
FROM (
    SELECT t, i, lag(t, 1, -1) OVER () AS last_t, lag(i, 1, -1) OVER () AS last_i
    FROM (SELECT t, i FROM {{ rows }} AS r WHERE i >= {{ piece[0] }} AND i < {{ piece[1] }} ORDER BY i, t) AS r
) AS r
WHERE t <> last_t OR i <> last_i

-- name: uncovered
-- The items that are wanted and have no bitmap yet.
-- In: names, items(i), covered (tables of i). Out: i, n_rows.
SELECT i, n_rows FROM {{ names }} AS m
WHERE i IN (SELECT i FROM {{ items }} AS w){% for table in covered %} AND i NOT IN (SELECT i FROM {{ table }} AS c){% endfor %}


-- name: some
-- The lines of some items in one range.
-- In: lines(t, i), piece, items(i). Out: t, i.
SELECT t, i FROM {{ lines }} AS l WHERE i >= {{ piece[0] }} AND i < {{ piece[1] }} AND i IN (SELECT i FROM {{ items }} AS w)
