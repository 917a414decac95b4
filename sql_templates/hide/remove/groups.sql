{# Gather the baskets that may be edited into groups of like ones, and turn a plan for the groups back into lines. #}

-- name: holders
-- The baskets in any of the bitmaps.
-- In: covers(id, block, bits). Out: id, block, bits, as one bitmap.
SELECT 0 AS id, block, bit_or(bits) AS bits FROM {{ covers }} AS c GROUP BY block

-- name: members
-- The baskets that may be edited, each cut down to the given items.
-- `tid` is given as text, and `tid_order` sorts whole numbers alike whether they were stored as numbers or as text.
-- In: lines, baskets, items(i), within(t) or none, frozen(t) or none. Out: t, items, n_rows, tid, tid_order.
{% set tid = sql.cast("b.tid", "text") %}
{% set among = "AND t IN (SELECT t FROM " ~ within ~ " AS w)" if within else "" %}
SELECT t, coalesce(cut.items, {{ sql.cast(sql.list(), "ints") }}) AS items, n_rows, {{ tid }} AS tid,
    lpad({{ sql.cast("length(" ~ tid ~ ")", "text") }}, 6, '0') || {{ tid }} AS tid_order
FROM {{ baskets }} AS b
LEFT JOIN (
    SELECT t, array_sort(array_agg(i)) AS items
    FROM {{ lines }} AS l
    WHERE i IN (SELECT i FROM {{ items }} AS wanted) {{ among }}
    GROUP BY t
) AS cut USING (t)
WHERE TRUE {{ among }}
{% if frozen %}
    AND NOT EXISTS (SELECT 1 FROM {{ frozen }} AS f WHERE f.t = b.t)
{% endif %}

-- name: groups
-- Baskets that are the same once cut down. `place` orders the groups by their first baskets.
-- In: members(items, tid_order). Out: place, items, n.
SELECT row_number() OVER (ORDER BY min(tid_order), items) AS place, items, count(*) AS n FROM {{ members }} AS m GROUP BY items

-- name: lines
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

-- name: new_values
-- For each value taken from a row of attributes, another value of its column, drawn in proportion to its count.
-- Values that the policy names come last, since they could bring a secret back or weaken a kept rule.
-- In: removed(t, i), attributes(i, attribute), items, baskets, named and protected (lists of ids), salt. Out: t, i.
{% set chance = sql.scramble("concat(" ~ (salt ~ ":") | literal ~ ", " ~ sql.cast("b.tid", "text") ~ ", ':', fresh.i)") %}
SELECT t, i FROM (
    SELECT r.t, fresh.i, row_number() OVER (
        PARTITION BY r.t, r.i
        ORDER BY array_contains({{ sql.cast(named | literal, "ints") }}, fresh.i),
            -ln(({{ chance }} % 1048576 + 1) / 1048577e0) / greatest(1, v.n), fresh.i
    ) AS place
    FROM {{ removed }} AS r
    JOIN {{ baskets }} AS b ON b.t = r.t
    JOIN {{ attributes }} AS taken ON taken.i = r.i
    JOIN {{ attributes }} AS fresh ON fresh.attribute = taken.attribute AND fresh.i <> taken.i
    JOIN {{ items }} AS v ON v.i = fresh.i
    WHERE NOT array_contains({{ sql.cast(protected | literal, "ints") }}, fresh.i)
) AS drawn
WHERE place = 1
