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
