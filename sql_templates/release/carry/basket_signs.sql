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
