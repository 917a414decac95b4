-- Edits to runs of a group's baskets, as edits to baskets. With a salt the shortest baskets come first,
-- since they hold the least that the grouping left out, and chance breaks ties. Without, the first tids do.
-- In: members, groups, runs(g, start, stop, i, step), data.baskets, salt. Out: t, i, step.
WITH placed AS (
    SELECT m.t, s.g, row_number() OVER (
        PARTITION BY s.g
{% if salt is none %}
        ORDER BY b.tid, m.t
{% else %}
        ORDER BY b.n_rows, {{ sql.scramble((salt ~ ":") | literal ~ " || " ~ sql.cast("m.t", "text")) }}, m.t
{% endif %}
    ) - 1 AS place
    FROM {{ members }} AS m
    JOIN {{ groups }} AS s ON s.items = m.items
    JOIN {{ data.baskets }} AS b ON b.t = m.t
    WHERE s.g IN (SELECT g FROM {{ runs }} AS r)
)
SELECT p.t, r.i, r.step
FROM placed AS p JOIN {{ runs }} AS r ON r.g = p.g AND p.place >= r.start AND p.place < r.stop
