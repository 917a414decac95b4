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
