{# Drop the pairs that cannot pass the test of links.sql, by bounds that come from each item alone. #}
{% from "chance.sql" import with_p_values %}
{% from "macros.sql" import contains_any, where_slice, with_ids %}

{# An item's rate in a class: in the band, or in the one below for a shared basket. A basket of one line is not shared. #}
{% macro rate(item, band, below, bound) -%}
{{ "%s.rate%d" % (item, band) if below == band or below < 0 else "%s(%s.rate%d, %s.rate%d)" % (bound, item, band, item, below) }}
{%- endmacro %}
{% macro class_name(band, below) -%}
{{ "inner" if below == band else "edge" }}{{ band }}
{%- endmacro %}

-- name: profiles
-- Each item on one row, for the screen: its rate in each band, its baskets in each class, and a bit for each dense band.
-- In: strata, held, items, classes (a list of band and below). Out: grp, i, dense, rate0, ..., edge0, ..., inner6, ...
SELECT i.grp, r.*, h.* EXCEPT (i)
FROM {{ items }} AS i
JOIN (
    SELECT i, bit_or(CASE WHEN dense THEN {{ sql.cast(sql.bit("band"), "bigint") }} ELSE 0 END) AS dense
    {% for band in classes | sum(start=()) | unique if band >= 0 %}
        , max(CASE WHEN band = {{ band }} THEN rate ELSE 0 END) AS rate{{ band }}
    {% endfor %}
    FROM (SELECT i, band, dense, n_held / greatest(n_baskets, 1) AS rate FROM {{ strata }} AS s) AS s
    GROUP BY i
) AS r ON r.i = i.i
JOIN (
    SELECT i
    {% for band, below in classes %}
        , max(CASE WHEN class = {{ 2 * band + (below == band) }} THEN n ELSE 0 END) AS {{ class_name(band, below) }}
    {% endfor %}
    FROM (SELECT i, 2 * band + {{ sql.cast("below = band", "int") }} AS class, {{ sql.cast("n", "double") }} AS n FROM {{ held }} AS h) AS h
    GROUP BY i
) AS h ON h.i = i.i

-- name: reach
-- Two numbers for each item. By Cauchy and Schwarz, chance gives a pair no more than one's by_rate times the other's by_count.
-- In: profiles, sizes (of the classes), classes. Out: i, grp, by_rate, by_count.
SELECT p.i, p.grp,
    sqrt(0{% for band, below in classes %} + power({{ rate("p", band, below, "greatest") }}, 2) * z.{{ class_name(band, below) }}{% endfor %}) AS by_rate,
    sqrt(0{% for band, below in classes %} + power(p.{{ class_name(band, below) }}, 2) / greatest(z.{{ class_name(band, below) }}, 1){% endfor %}) AS by_count
FROM {{ profiles }} AS p
JOIN (
    SELECT grp
    {% for band, below in classes %}
        , max(CASE WHEN band = {{ band }} AND below = {{ below }} THEN n ELSE 0 END) AS {{ class_name(band, below) }}
    {% endfor %}
    FROM {{ sizes }} AS c
    GROUP BY grp
) AS z ON z.grp = p.grp

-- name: expected
-- The pairs that chance may give `least` baskets. Joining on the order of magnitude spares trying every pair.
-- In: reach, least[, containing]. Out: x, y (the higher id).
{% set enough = least * 0.999 %}
SELECT x.i AS x, y.i AS y
FROM (
    SELECT *, {{ sql.unnest(sql.series(sql.cast("floor(log2(" ~ enough ~ " / by_count))", "int"), "highest")) }} AS magnitude
    FROM (SELECT *, max(by_rate) OVER (PARTITION BY grp) AS most, {{ sql.cast("ceil(log2(1 + max(by_rate) OVER (PARTITION BY grp)))", "int") }} AS highest FROM {{ reach }} AS r) AS r
    WHERE by_count * most >= {{ enough }}
) AS x
JOIN (
    SELECT *, {{ sql.cast("floor(log2(greatest(by_rate, 1e-9)))", "int") }} AS magnitude FROM {{ reach }} AS r
) AS y ON y.grp = x.grp AND y.magnitude = x.magnitude
WHERE least(x.by_count * y.by_rate, y.by_count * x.by_rate) >= {{ enough }} AND x.i < y.i
    AND {{ contains_any(sql.list("x.i", "y.i"), containing) }}

-- name: counted
-- The pairs that share enough baskets. A wanted pair is sought from the first item of its wanted itemset.
-- In: lines, least, slice[, containing]. Out: x, y (the higher id), n_both.
{% if containing %}
SELECT DISTINCT least(x, y) AS x, greatest(x, y) AS y, n_both
FROM (
{% endif %}
SELECT a.i AS x, b.i AS y, count(*) AS n_both
FROM {{ lines }} AS b
JOIN (SELECT * FROM {{ lines }} AS l {{ where_slice("i", slice) }}) AS a ON a.t = b.t
{% if containing %}
WHERE a.i <> b.i AND a.i IN (SELECT {{ sql.at("items", 1) }} FROM {{ containing }} AS w)
{% else %}
WHERE a.i < b.i
{% endif %}
GROUP BY a.i, b.i
HAVING count(*) >= {{ least }}
{% if containing %}
) AS p
WHERE {{ contains_any(sql.list("x", "y"), containing) }}
{% endif %}

-- name: on_bitmaps
-- The same from the nodes of a growth.
-- In: nodes(root, item, n). Out: x, y (the higher id), n_both.
SELECT least(root, item) AS x, greatest(root, item) AS y, n AS n_both FROM {{ nodes }} AS p

-- name: with_counts
-- Candidates with their shared baskets, which may be none.
-- In: candidates(x, y), counted. Out: x, y, n_both.
SELECT c.x, c.y, coalesce(p.n_both, 0) AS n_both
FROM {{ candidates }} AS c LEFT JOIN {{ counted }} AS p ON p.x = c.x AND p.y = c.y

-- name: bounded
-- The most striking case of each pair, by y's figure. `gap` is no less than the count's distance from chance. `room` comes from
-- the bands where neither item is dense, and is no more than what chance leaves of the free baskets, either shared or
-- not. So the widest gap in the least room gives a p-value that is no larger than the true one.
-- In: pairs(x, y, n_both), profiles, classes, threshold, apart. Out: x, y, n_shared, and n_both, chance, forced, free of that case.
SELECT x, y, n_shared, room + gap AS n_both, room AS chance, 0 AS forced, room + greatest(room, gap) AS free
FROM (
    SELECT p.x, p.y, p.n_both AS n_shared,
        {{ "-" if apart }}(p.n_both - (0e0
        {% for band, below in classes %}
            + x.{{ class_name(band, below) }} * {{ rate("y", band, below, "greatest" if apart else "least") }}
        {% endfor %}
        )) AS gap,
        1e-30
        {% for band, below in classes %}
            + CASE WHEN ((x.dense | y.dense) & {{ 2 ** band + (2 ** below if 0 <= below < band else 0) }}) = 0 THEN x.{{ class_name(band, below) }} * {{ rate("y", band, below, "least") }} ELSE 0 END
        {% endfor %}
        AS room
    FROM {{ pairs }} AS p
    JOIN {{ profiles }} AS x ON x.i = p.x
    JOIN {{ profiles }} AS y ON y.i = p.y
    {{ sql.fence() }}
) AS p
-- No p-value for k where chance gives c is under (c / k) ^ k, and that cruder bound drops most.
WHERE (room + gap) * ln(1 + greatest(gap, 0) / room) >= -ln({{ threshold | literal }})

-- name: screened
-- The pairs that pass in their most striking case.
-- In: bounded, threshold. Out: id, x, y, n_both.
{% call with_ids() %}
SELECT x, y, n_shared AS n_both FROM ({{ with_p_values(bounded) }}) AS p WHERE tail <= {{ threshold | literal }}
{% endcall %}
