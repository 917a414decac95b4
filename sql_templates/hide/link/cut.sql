{# Cut the source into the three things that a release may be computed from: the other lines with their baskets'
   columns, the treated lines cut loose as parcels, and the number of baskets that held nothing else.

   Nothing after this file reads the source. A basket's `t` is only a handle: all order and all chance go by its `key`,
   which follows from its other lines alone. #}

{% macro each(fields, prefix="") %}{% for field in fields %}, {{ prefix }}{{ field }}{% endfor %}{% endmacro %}

{# A row's part of a digest that does not depend on the order of rows. #}
{% macro mark(fields) -%}
{{ sql.luck("n.mark" ~ each(fields, "r.")) if fields else "coalesce(n.mark, 1)" }} % 17592186044416
{%- endmacro %}

-- name: marks
-- Ids go by how common an item is, so items are known by their names instead.
-- In: names(i, name). Out: i, mark.
SELECT i, {{ sql.luck("name") }} AS mark FROM {{ names }} AS n

-- name: rows
-- The `treated` rows, or the others. A row that names no item is one of the others.
-- In: rows, units(i, unit), treated[, frozen(t): baskets that went out before]. Out: the columns of rows[, unit].
{% if treated %}
SELECT r.*, u.unit FROM {{ rows }} AS r JOIN {{ units }} AS u ON u.i = r.i WHERE TRUE
{% else %}
SELECT r.* FROM {{ rows }} AS r WHERE NOT EXISTS (SELECT 1 FROM {{ units }} AS u WHERE u.i = r.i)
{% endif %}
{% if frozen %}
    AND NOT EXISTS (SELECT 1 FROM {{ frozen }} AS f WHERE f.t = r.t)
{% endif %}

-- name: baskets
-- The baskets that hold other lines. Equal ones are told apart by their tids, which matters only if those go out.
-- In: other (rows), marks, baskets(t, tid), shown (the fields that go out), of_basket (fields). Out: t, key, of_basket.
WITH basket AS (
    SELECT r.t, {{ sql.cast("sum(" ~ mark(shown) ~ ")", "bigint") }} AS digest{% for field in of_basket %}, min(r.{{ field }}) AS {{ field }}{% endfor %}

    FROM {{ other }} AS r LEFT JOIN {{ marks }} AS n ON n.i = r.i
    GROUP BY r.t
)
SELECT o.t, {{ sql.luck("o.digest", "row_number() OVER (PARTITION BY o.digest ORDER BY b.tid)") }} AS key{{ each(of_basket, "o.") }}
FROM basket AS o JOIN {{ baskets }} AS b ON b.t = o.t

-- name: digest
-- In: baskets. Out: a number that depends on all the other lines, so that one seed deals two months differently.
SELECT bit_xor(key) FROM {{ baskets }} AS b

-- name: values
-- Each basket's values of the --within columns, as one text.
-- In: baskets (with other lines), treated (rows), within (fields). Out: t, value, vacant (it held nothing else).
{% set quote = "'" | literal %}
SELECT t, vacant, {% for field in within %}coalesce({{ quote }} || replace({{ sql.cast(field, "text") }}, {{ quote }}, {{ "''" | literal }}) || {{ quote }}, 'NULL'){{ " || ' ' || " if not loop.last }}{% else %}''{% endfor %} AS value
FROM (
    SELECT t, FALSE AS vacant{{ each(within) }} FROM {{ baskets }} AS b
    UNION ALL
    SELECT t, TRUE{% for field in within %}, min({{ field }}){% endfor %} FROM {{ treated }} AS r
    WHERE NOT EXISTS (SELECT 1 FROM {{ baskets }} AS b WHERE b.t = r.t)
    GROUP BY t
) AS b

-- name: pools
-- Lines move only within a pool. Values with too few baskets to mix share pool 0, and if that is still too small,
-- the smallest of the others joins it.
-- In: values, fewest. Out: value, pool, n (its baskets).
SELECT value, n, CASE WHEN n_seats < {{ fewest }} OR turn > 1 AND before < {{ fewest }} THEN 0 ELSE {{ sql.cast("turn", "int") }} END AS pool
FROM (
    SELECT *, row_number() OVER (ORDER BY n_seats, value) AS turn, sum(n_seats) OVER (ORDER BY n_seats, value) - n_seats AS before
    FROM (SELECT value, count(*) AS n, count(CASE WHEN NOT vacant THEN 1 END) AS n_seats FROM {{ values }} AS v GROUP BY value) AS v
) AS v

-- name: seats
-- Every basket that a parcel can go to. Of those that held nothing else only the number is kept: they are counted
-- from 0 in each pool, as `vacancy`, and have no columns.
-- In: baskets, values[, pools]. Out: t, pool, key, vacancy (-1 for the others).
{% set pool = "p.pool" if pools else "0" %}
{% set pooled = "JOIN " ~ pools ~ " AS p ON p.value = v.value" if pools else "" %}
SELECT b.t, {{ pool }} AS pool, b.key, -1 AS vacancy
FROM {{ baskets }} AS b{% if pools %} JOIN {{ values }} AS v ON v.t = b.t {{ pooled }}{% endif %}

UNION ALL
SELECT t, pool, {{ sql.luck("pool", "vacancy", 0) }}, vacancy
FROM (
    SELECT v.t, {{ pool }} AS pool, {{ sql.cast("row_number() OVER (" ~ ("PARTITION BY p.pool " if pools else "") ~ "ORDER BY v.t) - 1", "int") }} AS vacancy
    FROM {{ values }} AS v {{ pooled }}
    WHERE v.vacant
) AS v

-- name: thin
-- The values that share pool 0, with their lines.
-- In: pools, values, lines(t). Out: value, n.
SELECT p.value, count(l.t) AS n
FROM {{ pools }} AS p JOIN {{ values }} AS v ON v.value = p.value LEFT JOIN {{ lines }} AS l ON l.t = v.t
WHERE p.pool = 0
GROUP BY p.value
ORDER BY n DESC, p.value

-- name: ties
-- For --keep: the `kind` of each basket that holds one of the itemsets to which a unit is tied. A parcel goes only
-- to a basket of the kind that it came from. All other baskets are of kind 0.
-- In: other (rows), rows (unit, tie, size, term, i). Out: unit, t, kind.
SELECT unit, t, bit_xor({{ sql.luck("tie") }}) AS kind
FROM (
    SELECT k.unit, k.tie, r.t
    FROM {{ other }} AS r JOIN ({{ sql.values({"unit": "int", "tie": "text", "size": "int", "term": "text", "i": "int"}, rows) }}) AS k ON k.i = r.i
    GROUP BY k.unit, k.tie, k.size, r.t
    HAVING count(DISTINCT k.term) = k.size
) AS held
GROUP BY unit, t

-- name: origins
-- A parcel is one basket's rows of one unit. Parcels are numbered by what they hold, and equal ones in any order.
-- In: treated (rows), marks, seats, travelling (the line's fields that go out)[, ties]. Out: t, unit, pool, kind, parcel.
WITH parcel AS (
    SELECT r.t, r.unit, sum({{ mark(travelling) }}) AS digest FROM {{ treated }} AS r JOIN {{ marks }} AS n ON n.i = r.i GROUP BY r.t, r.unit
), placed AS (
    SELECT p.*, s.pool, {{ "coalesce(k.kind, 0)" if ties else "0" }} AS kind
    FROM parcel AS p JOIN {{ seats }} AS s ON s.t = p.t
{% if ties %}
    LEFT JOIN {{ ties }} AS k ON k.unit = p.unit AND k.t = p.t
{% endif %}
)
SELECT t, unit, pool, kind, row_number() OVER (PARTITION BY unit, pool, kind ORDER BY digest, t) - 1 AS parcel FROM placed

-- name: parcels
-- The treated rows without their baskets.
-- In: treated (rows), origins, of_line (fields). Out: unit, pool, kind, parcel, i, of_line.
SELECT o.unit, o.pool, o.kind, o.parcel, r.i{{ each(of_line, "r.") }}
FROM {{ treated }} AS r JOIN {{ origins }} AS o ON o.t = r.t AND o.unit = r.unit

-- name: groups
-- What --within discloses: each basket's value, with those of pool 0 as one.
-- In: values, pools. Out: t, value.
SELECT v.t, CASE WHEN p.pool = 0 THEN 'few' ELSE v.value END AS value FROM {{ values }} AS v JOIN {{ pools }} AS p ON p.value = v.value
