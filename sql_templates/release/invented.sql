{# Believable values for the further columns of baskets and lines that a method invents. #}

-- name: donors
-- Three real baskets for each inserted one. The first two are of its kind: they hold the same secret items. They are
-- spread evenly over that kind, so that none is used more than it must be, and the first is matched by length.
-- The third is any basket, and so are the others where no real basket is of the kind.
-- In: added(t, i), lines(t, i), secret (ids), first (new basket), n_new, salt. Out: t, donor0, donor1, donor2.
{% macro places(table) -%}
SELECT t, kind, count(*) OVER (PARTITION BY kind) AS n,
        row_number() OVER (PARTITION BY kind ORDER BY length, {{ sql.luck(salt, "t") }}) - 1 AS place0,
        row_number() OVER (PARTITION BY kind ORDER BY {{ sql.luck(salt, "t", 1) }}) - 1 AS place1
    FROM {{ table }}
{%- endmacro %}
{% set kind = "bit_xor(CASE WHEN array_contains(" ~ ([-1] + secret) | literal ~ ", i) THEN " ~ sql.luck(1, "i") ~ " ELSE 0 END)" %}
WITH new AS (
    SELECT t, count(*) AS length, {{ kind }} AS kind FROM {{ added }} AS a WHERE t >= {{ first }} GROUP BY t
), holding AS (
    SELECT * FROM (SELECT t, count(*) AS length, {{ kind }} AS kind FROM {{ lines }} AS l GROUP BY t) AS b
    WHERE kind IN (SELECT kind FROM new)
), inserted AS (
    {{ places("new") }}
), holder AS (
    {{ places("holding") }}
), matched AS (
    SELECT w.t, {% for k in (0, 1) %}{{ sql.div("w.place%d * h.n + %s %% h.n" % (k, sql.luck(salt, "w.t", k)), "w.n") }} AS place{{ k }}, {% endfor %}w.kind
    FROM inserted AS w JOIN (SELECT DISTINCT kind, n FROM holder) AS h ON h.kind = w.kind
)
SELECT n.t, coalesce(h0.t, {{ sql.luck(salt, "n.t", 0) }} % {{ first }}) AS donor0,
    coalesce(h1.t, {{ sql.luck(salt, "n.t", 1) }} % {{ first }}) AS donor1, {{ sql.luck(salt, "n.t", 2) }} % {{ first }} AS donor2
FROM (SELECT {{ sql.unnest(sql.series(sql.cast(first, "bigint"), first + n_new - 1)) }} AS t) AS n
LEFT JOIN matched AS m ON m.t = n.t
LEFT JOIN holder AS h0 ON h0.kind = m.kind AND h0.place0 = m.place0
LEFT JOIN holder AS h1 ON h1.kind = m.kind AND h1.place1 = m.place1

-- name: basket_values
-- The basket columns of the inserted baskets. A copy of one real basket would show as a twin, so one donor says who
-- and where, a second says which day and hour, and a third gives the minutes.
-- In: donors, basket_values, columns. Out: t, the fields.
{% set MINUTES = ":[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?" | literal %}
{% macro time(column) -%}
{% set when, other = sql.cast("d1." ~ column.field, "text"), sql.cast("d2." ~ column.field, "text") %}
{% set old, new = "regexp_extract(" ~ when ~ ", " ~ MINUTES ~ ", 0)", "regexp_extract(" ~ other ~ ", " ~ MINUTES ~ ", 0)" %}
CASE WHEN {{ old }} <> '' AND {{ new }} <> '' THEN CAST(
            substr({{ when }}, 1, instr({{ when }}, ':') - 1) || {{ new }} || substr({{ when }}, instr({{ when }}, ':') + length({{ old }}))
        AS {{ column.type }}) ELSE d1.{{ column.field }} END
{%- endmacro %}
SELECT d.t
{% for column in columns %}
    , {{ time(column) if column.kind == "time" else ("d1." if column.kind == "day" else "d0.") ~ column.field }} AS {{ column.field }}
{% endfor %}
FROM {{ donors }} AS d
{% for draw in range(3) %}
JOIN {{ basket_values }} AS d{{ draw }} ON d{{ draw }}.t = d.donor{{ draw }}
{% endfor %}

-- name: line_values
-- An invented line borrows one real row of its item. Shoppers have their own habits, such as buying by the dozen,
-- so it follows a row of its model: the basket's donor, or the basket itself. Of a few random rows, it takes the one
-- that ranks among its own item's rows as the model's row does among its item's.
-- In: invented(t, i), rows, fields, offers, salt[, donors]. Out: t, i, the fields.
{% set all %}{% for field in fields %}, {{ field }}{% endfor %}{% endset %}
WITH line AS (
    SELECT w.t, w.i, {{ "coalesce(d.donor0, w.t)" if donors else "w.t" }} AS model,
        row_number() OVER (PARTITION BY w.t ORDER BY {{ sql.luck(salt, "w.t", "w.i") }}) AS turn
    FROM {{ invented }} AS w{% if donors %} LEFT JOIN {{ donors }} AS d ON d.t = w.t{% endif %}

), stock AS (
    SELECT t, i{{ all }}, row_number() OVER (PARTITION BY i ORDER BY t{{ all }}) - 1 AS k
    {% for field in fields %}
        {% set order = "PARTITION BY i ORDER BY try_cast(" ~ sql.cast(field, "text") ~ " AS DOUBLE) NULLS LAST" %}
        , (percent_rank() OVER ({{ order }}) + cume_dist() OVER ({{ order }})) / 2 AS rank_{{ field }}
    {% endfor %}
    FROM {{ rows }} AS r
    WHERE i IN (SELECT i FROM line UNION SELECT i FROM {{ rows }} AS r WHERE t IN (SELECT model FROM line))
), model AS (
    SELECT *, row_number() OVER (PARTITION BY t ORDER BY {{ sql.luck(salt, "t", "i") }}, k) - 1 AS turn, count(*) OVER (PARTITION BY t) AS n
    FROM stock WHERE t IN (SELECT model FROM line)
), offer AS (
    SELECT l.t, l.i{% for field in fields %}, s.{{ field }}{% endfor %},
        row_number() OVER (PARTITION BY l.t, l.i ORDER BY
            {% for field in fields %}abs(s.rank_{{ field }} - m.rank_{{ field }}){{ " + " if not loop.last else ", " }}{% endfor %}l.draw
        ) AS choice
    FROM (SELECT *, {{ sql.unnest(sql.series(1, offers)) }} AS draw FROM line) AS l
    JOIN (SELECT i, count(*) AS n FROM stock GROUP BY i) AS z ON z.i = l.i
    JOIN stock AS s ON s.i = l.i AND s.k = {{ sql.luck(salt, "l.t", "l.i", "l.draw") }} % z.n
    LEFT JOIN (SELECT DISTINCT t, n FROM model) AS y ON y.t = l.model
    LEFT JOIN model AS m ON m.t = l.model AND m.turn = l.turn % y.n
)
SELECT w.t, w.i{% for field in fields %}, o.{{ field }}{% endfor %}

FROM {{ invented }} AS w LEFT JOIN offer AS o ON o.t = w.t AND o.i = w.i AND o.choice = 1
