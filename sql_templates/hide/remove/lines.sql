-- Runs of a group's baskets, as lines. With a salt the shortest baskets come first, since they hold the least
-- that the grouping left out, and chance breaks ties. Without, the first tids do.
-- In: members(t, items, n_rows, tid, tid_order), runs(items, start, stop, i), salt or none. Out: t, i.
WITH placed AS (
    SELECT t, items, row_number() OVER (
        PARTITION BY items
{% if salt is none %}
        ORDER BY tid_order, t
{% else %}
        ORDER BY n_rows, {{ sql.scramble((salt ~ ":") | literal ~ " || tid") }}, t
{% endif %}
    ) - 1 AS place
    FROM {{ members }} AS m
    WHERE items IN (SELECT items FROM {{ runs }} AS r)
)
SELECT p.t, r.i FROM placed AS p JOIN {{ runs }} AS r ON r.items = p.items AND p.place >= r.start AND p.place < r.stop
