{# The link test: what chance gives two sides in common, and how unlikely their joint count then is.

   Baskets are compared within strata. In a stratum of n baskets, where x hold one side and y the other, chance gives
   x * y / n in common. At least x + y - n are *forced*, and min(x, y, n - x, n - y) more are *free* to be shared or
   not. Summed over the strata, the free ones vary no more than a binomial count with the same mean (Hoeffding 1956),
   so the binomial tails are safe for counts of any size.

   Plain chance has one stratum. Each of the two *banded* figures takes the bands of a basket's lines other than one
   side's: bands of the whole length would overstate chance, because the pair's own lines make that length. #}

{# The band of a count. Each band is 30% wider than the one before, and 0 has one to itself. #}
{% macro band(count, growth=1.3) -%}
{{ sql.cast("floor(ln(greatest(" ~ count ~ ", 0.5)) / ln(" ~ growth ~ "))", "int") }}
{%- endmacro %}

{# The aggregates chance, forced and free, over strata whose counts x, y and n are doubles. #}
{% macro expectation(x, y, n) -%}
round(sum({{ x }} * {{ y }} / {{ n }}), 9) AS chance, sum(greatest(0, {{ x }} + {{ y }} - {{ n }})) AS forced,
        sum(least({{ x }}, {{ y }}, {{ n }} - {{ x }}, {{ n }} - {{ y }})) AS free
{%- endmacro %}

{# Stirling's series, since Spark has no lgamma. #}
{% macro log_factorial(n) -%}
CASE WHEN {{ n }} < 1 THEN 0 ELSE ({{ n }} + 0.5) * ln({{ n }}) - {{ n }} + 0.9189385332e0 + 1 / (12 * {{ n }}) - 1 / (360 * power({{ n }}, 3)) END
{%- endmacro %}

{# The rows of a table with the columns n_both, chance, forced and free, each with two more: p_above, the chance of
   so many shared baskets or more, and p_below, of so few or fewer. One shared basket is never a link. Each is the
   chance of exactly that count, times a geometric series that is never less than the rest of the tail. #}
{% macro with_p_values(table) -%}
SELECT *, CASE WHEN n_both > chance AND n_both >= 2 THEN tail ELSE 1 END AS p_above, CASE WHEN n_both < chance THEN tail ELSE 1 END AS p_below
FROM (
    SELECT *, CASE WHEN hits > free * rate AND rate > 0 AND rate < 1 THEN least(1,
        exp({{ log_factorial("free") }}
            - {{ log_factorial("hits") }}
            - {{ log_factorial("misses") }}
            + hits * ln(rate) + misses * ln(1 - rate))
        / (1 - misses / (hits + 1) * rate / (1 - rate))) ELSE 1 END AS tail
    FROM ( -- counted from the side that the joint count lies on
        SELECT *, CASE WHEN n_both > chance THEN n_both - forced ELSE free + forced - n_both END AS hits,
            CASE WHEN n_both > chance THEN free + forced - n_both ELSE n_both - forced END AS misses,
            CASE WHEN n_both > chance THEN chance - forced ELSE free + forced - chance END / nullif(free, 0) AS rate
        FROM {{ table }} AS counted
    ) AS trials
) AS tails
{%- endmacro %}
