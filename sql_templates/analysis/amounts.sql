{# Add up the money in the baskets that hold each itemset, row by row or on bitmaps of the amounts. #}
{% from "macros.sql" import bit_of, block_of, trimmed %}

{# A number as money, or NULL. Decimals add up to the same total in any order, which doubles do not. #}
{% macro amount(number) -%}
TRY_CAST({{ number }} AS DECIMAL(18, 6))
{%- endmacro %}

-- name: odd_amount
-- A value that is neither blank nor a number, if there is one. A script stops here.
-- In: lines(c0), number (c0 as one), loud. Out: value.
SELECT {{ sql.fail("'--value needs numbers, not ' || value") if loud else "value" }} AS value
FROM (
    SELECT min({{ trimmed("c0") }}) AS value FROM {{ lines }} AS l WHERE tid IS NOT NULL AND {{ amount(number) }} IS NULL
) AS odd
WHERE value IS NOT NULL

-- name: amounts
-- What each item came to in each basket. Repeated lines add up; a blank value adds nothing.
-- In: lines(tid, item[, grp], c0), number (c0 as one), names, baskets, grouped. Out: t, i, amount.
SELECT b.t, n.i, coalesce(sum({{ amount(number) }}), 0) AS amount
FROM {{ lines }} AS l
JOIN {{ baskets }} AS b ON b.tid = l.tid{{ " AND b.grp = l.grp" if grouped }}
JOIN (SELECT i, grp, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n
    ON n.item = l.item{{ " AND n.grp = l.grp" if grouped }}
GROUP BY b.t, n.i

-- name: totals
-- What each basket came to, in the shape of `amounts`.
-- In: amounts(t, amount). Out: t, i (always 0), amount.
SELECT t, 0 AS i, sum(amount) AS amount FROM {{ amounts }} AS a GROUP BY t

-- name: holder_count
-- How many baskets some bitmaps hold in all.
-- In: covers(bits). Out: the count.
SELECT coalesce(sum({{ sql.bit_count("bits") }}), 0) FROM {{ covers }} AS c

-- name: range
-- What makes some amounts whole numbers, and the largest of them.
-- In: amounts(amount). Out: scale, largest.
SELECT max(CASE WHEN amount = round(amount) THEN 1 WHEN amount = round(amount, 2) THEN 100 ELSE 1000000 END) AS scale,
    max(abs(amount)) AS largest
FROM {{ amounts }} AS a

-- name: bit_planes
-- Amounts as bitmaps: plane p of an item holds the baskets where binary digit p of its amount is 1.
-- In: amounts(t, i, amount), scale (which makes them whole), digits. Out: i, block, p0, p1, ...
SELECT i, block
{% for p in range(digits) %}
    , bit_or(CASE WHEN ({{ sql.shifted("units", p) }} & 1) = 1 THEN bits ELSE {{ sql.no_bits() }} END) AS p{{ p }}
{% endfor %}
FROM (
    SELECT i, {{ block_of("t") }} AS block, {{ bit_of("t") }} AS bits, {{ sql.cast("amount * " ~ scale, "bigint") }} AS units
    FROM {{ amounts }} AS a
) AS a
GROUP BY i, block

-- name: values_by_rows
-- The money in the baskets that hold each itemset: in all their lines, and in the itemset's own. One row a basket.
-- In: itemsets(id, named, items) of one size, size, holders(t, i = the itemset's id), amounts(t, i, amount),
--     totals(t, amount). Out: named, value, item_value.
{% set places = range(1, size + 1) %}
SELECT s.named, {{ sql.cast("v.value", "double") }} AS value, {{ sql.cast("v.item_value", "double") }} AS item_value
FROM (
    SELECT h.id, sum(b.amount) AS value, sum({% for k in places %}{{ " + " if k > 1 }}a{{ k }}.amount{% endfor %}) AS item_value
    FROM (
        SELECT s.id, h.t{% for k in places %}, {{ sql.at("s.items", k) }} AS i{{ k }}{% endfor %}

        FROM {{ holders }} AS h JOIN {{ itemsets }} AS s ON s.id = h.i
    ) AS h
    -- Every row finds its match. LEFT keeps the planner from hashing the holders, which are by far the most.
    LEFT JOIN {{ totals }} AS b ON b.t = h.t
    {% for k in places %}
    LEFT JOIN {{ amounts }} AS a{{ k }} ON a{{ k }}.t = h.t AND a{{ k }}.i = h.i{{ k }}
    {% endfor %}
    GROUP BY h.id
) AS v
JOIN {{ itemsets }} AS s ON s.id = v.id

-- name: values_by_planes
-- The same as values_by_rows, a word of baskets at a time: a sum is each plane's count times its power of two.
-- The highest plane is the sign, and counts negatively, as in two's complement.
-- In: itemsets(id, named, items) of one size, size, covers(id, block, bits), item_planes, total_planes (each a table
--     from bit_planes, with its scale and digits). Out: named, value, item_value.
{% macro summed(planes, tables) -%}
CAST(0
    {% for p in range(planes.digits) %}
        {{ "-" if loop.last else "+" }} {{ sql.cast(2 ** p, "wide") }} * sum(0{% for k in tables %} + {{ sql.bit_count("c.bits & m" ~ k ~ ".p" ~ p) }}{% endfor %})
    {% endfor %}
    AS DOUBLE) / {{ planes.scale }}
{%- endmacro %}
{% set places = range(1, size + 1) %}
SELECT s.named, {{ summed(total_planes, [0]) }} AS value, {{ summed(item_planes, places) }} AS item_value
FROM {{ covers }} AS c
LEFT JOIN {{ itemsets }} AS s ON s.id = c.id
LEFT JOIN {{ total_planes.table }} AS m0 ON m0.block = c.block
{% for k in places %}
LEFT JOIN {{ item_planes.table }} AS m{{ k }} ON m{{ k }}.block = c.block AND m{{ k }}.i = {{ sql.at("s.items", k) }}
{% endfor %}
GROUP BY s.named
