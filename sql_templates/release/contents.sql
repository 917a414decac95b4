{# The rows that some changes leave, and the values of their further columns. A row that stays keeps all its own.
   One that arrives brings the columns of the line, and takes those of the basket. #}

{% macro each(fields, prefix="") %}{% for field in fields %}, {{ prefix }}{{ field }}{% endfor %}{% endmacro %}

-- name: arrivals
-- Every line of the release that is not its basket's own, with the basket that it came from, if any.
-- In: added(t, i)[, moves(origin, t, i)]. Out: t, i, origin.
SELECT t, i, {{ sql.cast("NULL", "basket") }} AS origin FROM {{ added }} AS a
{% if moves %}
WHERE NOT EXISTS (SELECT 1 FROM {{ moves }} AS m WHERE m.t = a.t AND m.i = a.i)
UNION ALL
SELECT t, i, origin FROM {{ moves }} AS m
{% endif %}

-- name: outgoing
-- The source's lines that leave their basket, also those that another line of the same item replaces.
-- In: removed(t, i), added(t, i), arrivals(t, i). Out: t, i.
SELECT t, i FROM {{ removed }} AS r
UNION ALL
(SELECT t, i FROM {{ arrivals }} AS a EXCEPT SELECT t, i FROM {{ added }} AS a)

-- name: known
-- The arriving lines whose values are known: all the rows that a moved line had, or else those that the ledger holds.
-- In: arrivals(t, i, origin), rows, of_line (fields)[, stored]. Out: t, i, of_line.
WITH moved AS (
    SELECT a.t, a.i{{ each(of_line, "r.") }} FROM {{ arrivals }} AS a JOIN {{ rows }} AS r ON r.t = a.origin AND r.i = a.i
)
SELECT * FROM moved
{% if stored %}
UNION ALL
SELECT t, i{{ each(of_line) }} FROM {{ stored }} AS s
WHERE EXISTS (SELECT 1 FROM {{ arrivals }} AS a WHERE a.t = s.t AND a.i = s.i)
    AND NOT EXISTS (SELECT 1 FROM moved AS m WHERE m.t = s.t AND m.i = s.i)
{% endif %}

-- name: unknown
-- In: arrivals, known(t, i). Out: t, i, of the arriving lines that have no values yet.
SELECT t, i FROM {{ arrivals }} AS a WHERE NOT EXISTS (SELECT 1 FROM {{ known }} AS k WHERE k.t = a.t AND k.i = a.i)

-- name: own_values
-- One value of each basket column, from the rows that stay if any do. The few baskets that hold two give the lower.
-- In: rows, outgoing, of_basket (fields). Out: t, stays, of_basket.
SELECT t, stays{{ each(of_basket) }}
FROM (
    SELECT *, bool_or(stays) OVER (PARTITION BY t) AS any_stays
    FROM (
        SELECT r.t, o.t IS NULL AS stays{% for field in of_basket %}, min(r.{{ field }}) AS {{ field }}{% endfor %}

        FROM {{ rows }} AS r LEFT JOIN {{ outgoing }} AS o ON o.t = r.t AND o.i = r.i
        GROUP BY r.t, o.t IS NULL
    ) AS b
) AS b
WHERE stays = any_stays

-- name: basket_values
-- A basket in which no row stays has the values that it went out with before, or else those drawn for it.
-- In: own (values), of_basket (fields)[, stored][, drawn]. Out: t, of_basket.
SELECT t{{ each(of_basket) }}
FROM (
    SELECT *, min(choice) OVER (PARTITION BY t) AS best
    FROM (
        SELECT t, CASE WHEN stays THEN 1 ELSE 4 END AS choice{{ each(of_basket) }} FROM {{ own }} AS o
{% if stored %}
        UNION ALL SELECT t, 2{% for field in of_basket %}, min({{ field }}){% endfor %} FROM {{ stored }} AS s GROUP BY t
{% endif %}
{% if drawn %}
        UNION ALL SELECT t, 3{{ each(of_basket) }} FROM {{ drawn }} AS d
{% endif %}
    ) AS b
) AS b
WHERE choice = best

-- name: staying
-- In: rows, outgoing. Out: the rows that stay.
SELECT * FROM {{ rows }} AS r WHERE NOT EXISTS (SELECT 1 FROM {{ outgoing }} AS o WHERE o.t = r.t AND o.i = r.i)

-- name: rows
-- In: staying (rows), incoming, columns. Out: t, i, own (the row is its basket's own), the fields.
SELECT t, i, TRUE AS own{% for column in columns %}, {{ column.field }}{% endfor %} FROM {{ staying }} AS s WHERE i IS NOT NULL
UNION ALL
SELECT t, i, FALSE{% for column in columns %}, {{ "NULL" if column.of_basket else column.field }}{% endfor %} FROM {{ incoming }} AS n

-- name: handles
-- In: baskets(t, ...). Out: t.
SELECT t FROM {{ baskets }} AS b

-- name: cells
-- The rows that a plan brings in, as text. A basket that it adds or leaves with no item needs a row to stay in N.
-- In: contents, first (new basket), columns. Out: t, i, cells.
WITH touched AS (
    SELECT t FROM {{ contents.incoming }} AS l
    UNION
    SELECT t FROM {{ contents.baskets }} AS b
    WHERE (t >= {{ first }} OR t IN (SELECT t FROM {{ contents.outgoing }} AS r)) AND t NOT IN (SELECT t FROM {{ contents.lines }} AS l)
)
{% set cells %}{% for column in columns %}{{ sql.cast(("v." if column.of_basket else "l.") ~ column.field, "text") }}{{ ", " if not loop.last }}{% endfor %}{% endset %}
SELECT b.t, l.i, {{ sql.cast(sql.list(cells), "texts") }} AS cells
FROM touched AS b
LEFT JOIN {{ contents.incoming }} AS l ON l.t = b.t
{% if columns %}
LEFT JOIN {{ contents.basket_values }} AS v ON v.t = b.t
{% endif %}
