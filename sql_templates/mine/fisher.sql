-- Fisher's exact test, one-sided: the chance of at least `a` baskets with both sides, given the margins.
-- The tail is summed outward from the observed table until its terms vanish; below the mean, the other
-- tail is summed and subtracted. Logarithms keep it in range at any size.
-- In: cells(a, b, c, d), small_factorials. Out: a, b, c, d, log_p.
{% macro remainder(n) -%}
{# ln(n!) less n ln n - n; those large parts are combined, and mostly cancel, in `deviance`. #}
CASE WHEN {{ n }} < {{ small_factorials | length }} THEN {{ sql.at("small", sql.cast(n ~ " + 1", "int")) }}
    ELSE ln(2 * pi() * ({{ n }})) / 2 + (1 - (1 - 2 / (7 * power({{ n }}, 2))) / (30 * power({{ n }}, 2))) / (12 * ({{ n }})) END
{%- endmacro %}
{% macro deviance(cell, row, column) -%}
CASE WHEN {{ cell }} > 0 THEN {{ cell }} * ln({{ cell }} * (w + x + y + z) / (({{ row }}) * ({{ column }}))) ELSE 0 END
{%- endmacro %}
{% set one = sql.cast(1, "double") %}
WITH tables AS (
    SELECT DISTINCT a, b, c, d, {{ sql.cast("a", "wide") }} * d >= {{ sql.cast("b", "wide") }} * c AS above FROM {{ cells }}
), turned AS (
    SELECT *, {{ small_factorials | literal }} AS small,
    {% for name, up, down in [("w", "a", "b"), ("x", "b", "a"), ("y", "c", "d"), ("z", "d", "c")] %}
        {{ sql.cast("CASE WHEN above THEN " ~ up ~ " ELSE " ~ down ~ " END", "double") }} AS {{ name }}{{ "," if not loop.last }}
    {% endfor %}
    FROM tables
), bounded AS (
    SELECT *, {{ sql.cast("greatest(1, least(x, y, 40 + 12 * sqrt(1 / (1 / (w + 1) + 1 / (x + 1) + 1 / (y + 1) + 1 / (z + 1))),
            1 + 40 / ln((w + 1) * (z + 1) / greatest(x * y, 0.5))))", "int") }} AS terms
    FROM turned
), summed AS (
    SELECT a, b, c, d, above,
        {{ sql.fold(sql.series(1, "terms"), one, "tail", "k",
            "1 + tail * (x - terms + k) * (y - terms + k) / ((w + 1 + terms - k) * (z + 1 + terms - k))") }} AS tail,
        {% for margin in ["w + x", "y + z", "w + y", "x + z"] %}
        + {{ remainder(margin) }}
        {% endfor %}
        {% for n in ["w", "x", "y", "z", "w + x + y + z"] %}
        - {{ remainder(n) }}
        {% endfor %}
        - {{ deviance("w", "w + x", "w + y") }} - {{ deviance("x", "w + x", "x + z") }}
        - {{ deviance("y", "y + z", "w + y") }} - {{ deviance("z", "y + z", "x + z") }} AS log_term
    FROM bounded
)
SELECT a, b, c, d,
    least(0, CASE WHEN above THEN log_term + ln(tail) ELSE ln(1 - exp(log_term) * (tail - 1)) END) AS log_p
FROM summed
