{# Read baskets into the plain tables on which secrets are recounted. Each slice (grp) is checked apart.
   A basket `t` is any value that tells it from the others, and an item `i` is a number. #}
{% from "chance.sql" import band %}
{% from "macros.sql" import is_item, item_key, item_name, loosely, where_slice %}

{# A basket in two slices is one in each. #}
{% macro basket(sliced) -%}
{{ "length(s.grp) || ':' || s.grp || " ~ sql.cast("s.tid", "text") if sliced else "s.tid" }}
{%- endmacro %}

-- name: size
-- In: source(tid). Out: the number of lines, and of those with no tid.
SELECT count(*), count(*) - count(tid) FROM {{ source }} AS s

-- name: spellings
-- The item that each stored value stands for, or NULL: its `name` to compare it by, and as it is `spelt`.
-- In: source(tid, item). Out: item, name, spelt.
SELECT item, CASE WHEN {{ is_item("spelt", spelling) }} THEN {{ item_key("spelt", spelling) }} END AS name, spelt
FROM (
    SELECT item, {{ item_name("item", spelling) }} AS spelt
    FROM (SELECT DISTINCT item FROM {{ source }} AS s WHERE tid IS NOT NULL) AS s
) AS s

-- name: numbered
-- Give each item a number, so that all its stored spellings count as one.
-- In: spellings. Out: stored, name, spelt, i (NULL for a value that names no item).
SELECT item AS stored, name, spelt, CASE WHEN name IS NOT NULL THEN {{ sql.cast("dense_rank() OVER (ORDER BY name)", "int") }} END AS i
FROM {{ spellings }} AS s

-- name: names
-- In: numbered. Out: i, name, spelt.
SELECT i, name, min(spelt) AS spelt FROM {{ numbered }} AS n WHERE i IS NOT NULL GROUP BY i, name

-- name: lines
-- Each line once. A line with no item keeps an empty basket.
-- In: source(tid, item[, grp]), numbered, sliced, slice. Out: t, i[, grp].
SELECT DISTINCT {{ basket(sliced) }} AS t, n.i{{ ", s.grp" if sliced }}
FROM (SELECT * FROM {{ source }} AS s {{ where_slice(sql.luck("tid"), slice) }}) AS s
LEFT JOIN {{ numbered }} AS n ON n.stored = s.item
WHERE s.tid IS NOT NULL

-- name: whole
-- Data that is checked whole is one slice with an empty name.
-- In: table. Out: its columns, grp.
SELECT *, '' AS grp FROM {{ table }} AS whole

-- name: baskets
-- Chance is taken among baskets of one `kind`, and all are of the same until `alike` says otherwise.
-- In: lines(t, i, grp), sliced. Out: t, grp, length, kind.
SELECT t, {{ "grp" if sliced else "'' AS grp" }}, {{ sql.cast("count(i)", "int") }} AS length, 0 AS kind
FROM {{ lines }} AS l
GROUP BY t{{ ", grp" if sliced }}

-- name: sizes
-- In: baskets. Out: grp, n.
SELECT grp, count(*) AS n FROM {{ baskets }} AS b GROUP BY grp

-- name: totals
-- How many baskets hold each item.
-- In: lines, sliced. Out: grp, i, n.
SELECT {{ "grp" if sliced else "'' AS grp" }}, i, count(*) AS n FROM {{ lines }} AS l WHERE i IS NOT NULL GROUP BY i{{ ", grp" if sliced }}

-- name: visits
-- Where a basket is all that a customer bought: the band of their number of purchases. A dealt item follows that
-- number exactly, so the bands are narrow.
-- In: source(tid[, grp]), purchase (its column that tells purchases apart), sliced. Out: t, value.
SELECT t, {{ band("count(DISTINCT purchase)", 1.1) }} AS value
FROM (SELECT {{ basket(sliced) }} AS t, {{ purchase }} AS purchase FROM {{ source }} AS s) AS s
GROUP BY t

-- name: alike
-- In: baskets, groups(t, value). Out: the baskets, of one kind where they were and share a value.
SELECT b.t, b.grp, b.length, {{ sql.luck("b.kind", "g.value") }} AS kind
FROM {{ baskets }} AS b JOIN {{ groups }} AS g ON g.t = b.t

-- name: twins
-- Items that a reader takes for one that a secret names. A script stops at the first.
-- In: names, wanted (names), with_case (whether a twin in case counts), loud. Out: the name, its twin.
{% set message = "'The items ' || w.name || ' and ' || n.spelt || ' differ only in spaces. Give --ignore-case or --match-case.'" %}
SELECT w.name, {{ sql.fail(message) if loud else "n.spelt" }} AS twin
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS w
JOIN {{ names }} AS n ON {{ loosely("n.name") }} = {{ loosely("w.name") }}
WHERE {{ "n.name <> w.name" if with_case else "lower(n.name) <> lower(w.name)" }}
ORDER BY w.name, n.spelt

-- name: spelt
-- In: names, wanted (names). Out: name, spelt.
SELECT name, spelt FROM {{ names }} AS n WHERE name IN (SELECT {{ sql.unnest(wanted | literal) }})

-- name: digest
-- A digest of what the baskets hold, whatever their ids.
-- In: lines, names. Out: digest.
SELECT sum({{ sql.cast(sql.luck("digest"), "wide") }})
FROM (
    SELECT bit_xor({{ sql.luck("n.name") }}) AS digest FROM {{ lines }} AS l JOIN {{ names }} AS n ON n.i = l.i GROUP BY l.t
) AS b
