{# Tell the columns of the basket from those of the line, and find those that would undo the hiding. #}

-- name: sample
-- The rows of one basket in `every`.
-- In: rows, every. Out: the columns of rows.
SELECT * FROM {{ rows }} AS r WHERE {{ sql.luck("t") }} % {{ every }} = 0

-- name: variation
-- How often each column varies inside a basket of several lines. A column that is nearly always 0 or 1 seldom varies,
-- yet is the line's, so only the baskets that hold some other value than the usual one are counted.
-- In: rows, fields. Out: for each field, the baskets that vary and the baskets counted.
WITH basket AS (
    SELECT t{% for field in fields %}, min({{ sql.luck(field) }}) AS low_{{ field }}, max({{ sql.luck(field) }}) AS high_{{ field }}{% endfor %}

    FROM {{ rows }} AS r WHERE i IS NOT NULL GROUP BY t HAVING count(*) > 1
)
SELECT
{% for field in fields %}
    count(CASE WHEN low_{{ field }} <> high_{{ field }} THEN 1 END),
    count(*) - (
        SELECT coalesce(max(n), 0) FROM (SELECT count(*) AS n FROM basket WHERE low_{{ field }} = high_{{ field }} GROUP BY low_{{ field }}) AS usual
    ){{ "," if not loop.last }}
{% endfor %}
FROM basket

-- name: line_signs
-- The signs that a column of the line would lead back to the line's basket.
-- In: sample, field. Out: the fields of release.columns.LineSigns.
WITH line AS (
    SELECT t, i, min({{ field }}) AS value FROM {{ sample }} AS s WHERE i IS NOT NULL GROUP BY t, i
), ordered AS ( -- in the order of the values, is a line's neighbour of the same basket?
    SELECT t, t = lag(t) OVER (ORDER BY value, {{ sql.luck("t", "i") }}) AS beside_own
    FROM line WHERE value IS NOT NULL
), basket AS (
    SELECT t, count(value) AS n, count(DISTINCT value) AS n_values, min(value) AS lowest FROM line GROUP BY t
)
SELECT l.n_lines, l.n_values, i.follows_item, b.longest, b.n_long, b.n_all_different,
    (SELECT coalesce(max(n), 0) FROM (SELECT count(*) AS n FROM basket WHERE n > 1 GROUP BY lowest) AS b),
    coalesce(u.n_beside_own / greatest(1, u.n - 1), 0), coalesce(b.pairs / greatest(1, u.n * (u.n - 1)), 0)
FROM (SELECT count(value) AS n_lines, count(DISTINCT value) AS n_values FROM line) AS l
CROSS JOIN (
    SELECT coalesce(sum(usual - 1) / nullif(sum(n - 1), 0), 0) AS follows_item -- the share of lines with their item's usual value
    FROM (SELECT sum(n) AS n, max(n) AS usual FROM (SELECT i, count(*) AS n FROM line GROUP BY i, value) AS v GROUP BY i) AS i
) AS i
CROSS JOIN (
    SELECT coalesce(max(n), 0) AS longest, count(CASE WHEN n > 1 THEN 1 END) AS n_long,
        count(CASE WHEN n > 1 AND n_values = n THEN 1 END) AS n_all_different, sum(n * (n - 1)) AS pairs
    FROM basket
) AS b
CROSS JOIN (SELECT count(*) AS n, count(CASE WHEN beside_own THEN 1 END) AS n_beside_own FROM ordered) AS u

-- name: basket_signs
-- The signs that a column of the basket is a total of its lines, an id, or a time.
-- In: sample, field, line_fields[, clock: a field that holds a time]. Out: the fields of release.columns.BasketSigns.
{% macro number(field) %}try_cast({{ sql.cast(field, "text") }} AS DOUBLE){% endmacro %}
{% macro fit(x, y) %}CASE WHEN min({{ x }}) < max({{ x }}) AND min({{ y }}) < max({{ y }})
        THEN covar_pop({{ x }}, {{ y }}) / nullif(stddev_pop({{ x }}) * stddev_pop({{ y }}), 0) ELSE 0 END{% endmacro %}
{% set sums = [] %}
{% for one in line_fields %}
    {% set _ = sums.append(number(one)) %}
    {% for other in line_fields[:loop.index0] %}{% set _ = sums.append(number(one) ~ " * " ~ number(other)) %}{% endfor %}
{% endfor %}
WITH basket AS (
    SELECT min({{ sql.cast(field, "text") }}) AS text, min(CASE WHEN abs({{ number(field) }}) < 1e100 THEN {{ number(field) }} END) AS value,
        {{ "min(regexp_extract(" ~ sql.cast(clock, "text") ~ ", '^[^ T]*', 0))" if clock else "''" }} AS day, count(*) AS n_lines
    {% for sum in sums %}
        , sum(CASE WHEN abs({{ sum }}) < 1e100 THEN {{ sum }} ELSE 0 END) AS sum{{ loop.index }}
    {% endfor %}
    FROM {{ sample }} AS s GROUP BY t
), filled AS (
    SELECT *, ln(1 + abs(value)) AS log_value, ln(n_lines) AS log_lines FROM basket WHERE text IS NOT NULL
)
SELECT count(*), count(DISTINCT text),
    coalesce(greatest(0, {{ fit("value", "n_lines") }}{% for _ in sums %}, {{ fit("value", "sum" ~ loop.index) }}{% endfor %}), 0),
    coalesce({{ fit("log_value", "log_lines") }}, 0),
    coalesce(bool_and({{ sql.matches("text", "[0-9]:[0-9]{2}|^[0-9]+[-/.][0-9]+[-/.][0-9]+$" | literal) }}), FALSE),
    count(DISTINCT day || ' ' || text) <= 1.1 * count(DISTINCT day)
FROM filled
