-- The link test: a one-sided binomial test of each joint count, stratified by basket length.
-- In a band of n baskets where a hold one item and b the other, chance gives a * b / n in common. At least
-- a + b - n are `forced`, and min(a, b, n - a, n - b) more are `free` to be shared or not. The free ones vary no
-- more than a binomial count with the same mean (Hoeffding 1956), so its tail is safe for counts of any size.
-- Each secret has an equal part of the false-alarm rate, and splits it among all the pairs it covers (Bonferroni).
-- In: pairs, terms, subjects, totals, lines, baskets, rate (for each secret).
-- Out: the columns of pairs, n_baskets, chance, p_value, threshold (linked at this p-value or less).
{% macro log_factorial(n) -%}
{# Stirling's series, since Spark has no lgamma. #}
CASE WHEN {{ n }} < 1 THEN 0 ELSE ({{ n }} + 0.5) * ln({{ n }}) - ({{ n }}) + ln(2 * pi()) / 2 + 1 / (12 * ({{ n }})) - 1 / (360 * power({{ n }}, 3)) END
{%- endmacro %}
WITH band AS (
    SELECT grp, band, {{ sql.cast("count(*)", "double") }} AS n FROM {{ baskets }} AS b GROUP BY grp, band
), held AS (
    SELECT b.grp, b.band, l.item, {{ sql.cast("count(*)", "double") }} AS n
    FROM {{ lines }} AS l JOIN {{ baskets }} AS b ON b.tid = l.tid
    WHERE l.item IN (SELECT a FROM {{ pairs }} UNION SELECT b FROM {{ pairs }})
    GROUP BY b.grp, b.band, l.item
), expected AS (
    SELECT p.grp, p.a, p.b, round(sum(a.n * b.n / z.n), 9) AS chance, sum(greatest(0, a.n + b.n - z.n)) AS forced,
        sum(least(a.n, b.n, z.n - a.n, z.n - b.n)) AS free
    FROM (SELECT DISTINCT grp, a, b FROM {{ pairs }}) AS p
    JOIN held AS a ON a.item = p.a AND a.grp = p.grp
    JOIN held AS b ON b.item = p.b AND b.grp = p.grp AND b.band = a.band
    JOIN band AS z ON z.grp = p.grp AND z.band = a.band
    GROUP BY p.grp, p.a, p.b
), present AS (
    SELECT s.term, n.grp, count(*) AS n FROM {{ subjects }} AS s JOIN {{ totals }} AS n ON n.item = s.item GROUP BY s.term, n.grp
), covered AS (
    SELECT t.secret, sum(a.n * CASE WHEN t.b IS NULL THEN every.n - a.n ELSE b.n END) AS n_pairs
    FROM {{ terms }} AS t
    JOIN present AS a ON a.term = t.a
    LEFT JOIN present AS b ON b.term = t.b AND b.grp = a.grp
    JOIN (SELECT grp, count(*) AS n FROM {{ totals }} GROUP BY grp) AS every ON every.grp = a.grp
    WHERE t.checked
    GROUP BY t.secret
), trial AS ( -- k successes in n trials, each with chance q
    SELECT p.*, coalesce(e.chance, 0) AS chance, p.n_both - e.forced AS k, e.free AS n, (e.chance - e.forced) / nullif(e.free, 0) AS q
    FROM {{ pairs }} AS p LEFT JOIN expected AS e ON e.grp = p.grp AND e.a = p.a AND e.b = p.b
)
SELECT t.secret, t.grp, t.a, t.b, t.own, t.n_both, t.n_a, t.n_b, {{ sql.cast("z.n_baskets", "bigint") }} AS n_baskets, t.chance,
    -- The chance of exactly k, times a geometric series that is never less than the rest of the tail.
    CASE WHEN t.n_both >= 2 AND t.n_both > t.chance AND q > 0 THEN least(1,
        exp({{ log_factorial("n") }}
            - {{ log_factorial("k") }}
            - {{ log_factorial("n - k") }}
            + k * ln(q) + (n - k) * ln(1 - q))
        / (1 - (n - k) / (k + 1) * q / (1 - q))) ELSE 1 END AS p_value,
    {{ rate | literal }} / greatest(1, c.n_pairs) AS threshold
FROM trial AS t
JOIN (SELECT grp, sum(n) AS n_baskets FROM band GROUP BY grp) AS z ON z.grp = t.grp
LEFT JOIN covered AS c ON c.secret = t.secret
