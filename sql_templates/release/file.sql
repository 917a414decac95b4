{# A release as its recipient gets it: by name, sorted so that row order says nothing, and checked once written. #}
{% from "macros.sql" import item_name, where_baskets %}

-- name: decoded
-- A basket with no item keeps one row.
-- In: numbers(t, tid), lines (rows, if there are columns), names, columns[, basket_values]. Out: tid, item, the columns.
SELECT b.tid, n.name AS item
{%- for column in columns %}, {{ "CASE WHEN l.own THEN l.%s ELSE v.%s END" % (column.field, column.field) if column.of_basket else "l." ~ column.field }} AS {{ column.name | ident }}{% endfor %}

FROM {{ numbers }} AS b
LEFT JOIN {{ lines }} AS l ON l.t = b.t
LEFT JOIN {{ names }} AS n ON n.i = l.i
{% if columns %}
LEFT JOIN {{ basket_values }} AS v ON v.t = b.t
{% endif %}

-- name: sorted
-- In: those of `decoded`. Out: the same, in order.
{% include "release/file.decoded.sql" %}

ORDER BY 1, 2{% for _ in columns %}, {{ loop.index + 2 }}{% endfor %}


-- name: piled
-- The lines of one slice of the baskets, each pile's together.
-- In: lines(t, ...), piles(t, pile), slice, end (of the handles). Out: the columns of lines, pile.
SELECT l.*, p.pile
FROM (SELECT * FROM {{ lines }} AS l {{ where_baskets("t", slice, end) }}) AS l
JOIN (SELECT t, pile FROM {{ piles }} AS p {{ where_baskets("t", slice, end) }}) AS p ON p.t = l.t
ORDER BY p.pile

-- name: pile
-- In: table(pile, ...), pile. Out: the rows of that pile.
SELECT * FROM {{ table }} AS p WHERE pile = {{ pile }}

-- name: too_wide
-- Parquet has no integers of 128 bits, and its decimals have 38 digits.
-- In: rows, columns (names). Out: for each, whether it holds a longer number.
SELECT {% for name in columns %}count({{ name | ident }}) > count(try_cast({{ name | ident }} AS DECIMAL(38, 0))){{ ", " if not loop.last }}{% endfor %} FROM {{ rows }} AS r

-- name: recast
-- In: rows, types (by column). Out: the rows.
SELECT * REPLACE ({% for name, type in types.items() %}CAST({{ name | ident }} AS {{ type }}) AS {{ name | ident }}{{ ", " if not loop.last }}{% endfor %}) FROM {{ rows }} AS r

-- name: digest
-- Equal for the same lines under the same tids. CSV escapes text with a quote, so only such text needs a second look.
-- In: rows(tid, item), numbered (the tids are numbers), escaped. Out: the number of rows, digest.
{% macro text(value) -%}
{% if escaped %}CASE WHEN instr({{ value }}, {{ "'" | literal }}) > 0 THEN {{ item_name(value, {"escaped": true}) }} ELSE {{ value }} END{% else %}{{ value }}{% endif %}
{%- endmacro %}
{% set tid = "try_cast(tid AS BIGINT)" if numbered else text(sql.cast("tid", "text")) %}
SELECT count(*), sum({{ sql.luck(tid, text(sql.cast("item", "text"))) }} & 268435455) FROM {{ rows }} AS r

-- name: named_lines
-- In: lines(t, i), numbers(t, tid), names. Out: tid, name.
SELECT b.tid, n.name
FROM {{ lines }} AS l JOIN {{ numbers }} AS b ON b.t = l.t JOIN {{ names }} AS n ON n.i = l.i
ORDER BY b.tid, n.name

-- name: named_baskets
-- In: lines(t, i), names. Out: t, names.
SELECT l.t, array_sort(array_agg(n.name)) FROM {{ lines }} AS l JOIN {{ names }} AS n ON n.i = l.i GROUP BY l.t
