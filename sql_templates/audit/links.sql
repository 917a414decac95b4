{# The link test of each pair that a secret covers. chance.sql explains the three figures, and things.sql the things.

   A pair is *linked* above plain chance, or above both banded figures, and *apart* below both banded figures. Plain
   chance alone would miss a link in short baskets, and the bands a pair that makes up nearly all the short ones. #}
{% from "chance.sql" import band, expectation, with_p_values %}

{# As an item, every basket. As a unit, no bands at all. #}
{% set EVERY = 2147483647 %}

-- name: joint_counts
-- How many baskets each subject shares with each other thing.
-- In: held(t, grp, i), subjects. Out: grp, a, b, n_both.
SELECT h.grp, h.i AS a, l.i AS b, count(*) AS n_both
FROM {{ held }} AS l
JOIN (SELECT * FROM {{ held }} AS l WHERE i IN (SELECT i FROM {{ subjects }})) AS h ON h.t = l.t
WHERE l.i <> h.i
GROUP BY h.grp, h.i, l.i

-- name: pairs
-- The pairs to test: those that a secret names (`own`), and the others it covers that share two baskets, or would by chance.
-- Each secret has an equal part of the false-alarm rate, and splits it among the three ways for each pair that it
-- covers to show (Bonferroni).
-- In: terms, subjects, things, totals, sizes, joint_counts, rate (for each secret).
-- Out: secret, grp, a, b, own, checked, n_both, n_a, n_b, n_baskets, unit_a, unit_b, threshold.
WITH common AS ( -- only these can be expected to share two baskets
    SELECT t.grp, t.i, t.n, z.n AS n_baskets
    FROM {{ totals }} AS t
    JOIN {{ sizes }} AS z ON z.grp = t.grp
    JOIN (SELECT grp, max(n) AS n FROM {{ totals }} AS t GROUP BY grp) AS most ON most.grp = t.grp
    WHERE t.n * most.n >= 2 * z.n
), possible AS (
    SELECT grp, a, b FROM {{ joint_counts }} AS j WHERE n_both >= 2
    UNION ALL
    SELECT a.grp, a.i, b.i FROM common AS a JOIN common AS b ON b.grp = a.grp AND a.n * b.n >= 2 * a.n_baskets
    WHERE a.i IN (SELECT i FROM {{ subjects }})
), pair AS (
    SELECT t.secret, z.grp, t.a, t.b, TRUE AS own, t.checked FROM {{ terms }} AS t CROSS JOIN {{ sizes }} AS z WHERE t.b IS NOT NULL
    UNION ALL
    SELECT t.secret, p.grp, p.a, p.b, FALSE, TRUE
    FROM {{ terms }} AS t
    JOIN {{ subjects }} AS a ON a.term = t.a
    JOIN possible AS p ON p.a = a.i
    JOIN {{ subjects }} AS b ON b.term = t.b AND b.i = p.b
    WHERE t.checked
    UNION ALL
    SELECT t.secret, p.grp, p.a, p.b, FALSE, TRUE
    FROM {{ terms }} AS t
    JOIN {{ subjects }} AS a ON a.term = t.a
    JOIN possible AS p ON p.a = a.i
    JOIN {{ things }} AS b ON b.i = p.b
    -- The items of a category go together, and with it, by definition.
    WHERE t.b IS NULL AND (b.level = 'item' OR b.level = 'category' AND p.a < 0) AND b.i <> t.a AND b.unit <> t.a
), present AS ( -- a category counts twice, since it is also paired with the other categories
    SELECT s.term, n.grp, count(*) AS n, count(CASE WHEN s.i < 0 THEN 1 END) AS n_categories
    FROM {{ subjects }} AS s JOIN {{ totals }} AS n ON n.i = s.i
    GROUP BY s.term, n.grp
), covered AS (
    SELECT t.secret, sum(CASE WHEN t.b IS NULL THEN (a.n + a.n_categories) * (every.n - 1) ELSE a.n * b.n END) AS n_pairs
    FROM {{ terms }} AS t
    JOIN present AS a ON a.term = t.a
    LEFT JOIN present AS b ON b.term = t.b AND b.grp = a.grp
    JOIN (SELECT grp, count(*) AS n FROM {{ totals }} AS t WHERE i >= 0 GROUP BY grp) AS every ON every.grp = a.grp
    WHERE t.checked
    GROUP BY t.secret
)
SELECT p.*, coalesce(j.n_both, 0) AS n_both, n_a.n AS n_a, n_b.n AS n_b, z.n AS n_baskets, a.unit AS unit_a, b.unit AS unit_b,
    {{ rate | literal }} / 3 / greatest(1, c.n_pairs) AS threshold
FROM (SELECT secret, grp, a, b, bool_or(own) AS own, bool_or(checked) AS checked FROM pair GROUP BY secret, grp, a, b) AS p
JOIN {{ totals }} AS n_a ON n_a.i = p.a AND n_a.grp = p.grp
JOIN {{ totals }} AS n_b ON n_b.i = p.b AND n_b.grp = p.grp
JOIN {{ things }} AS a ON a.i = p.a
JOIN {{ things }} AS b ON b.i = p.b
LEFT JOIN {{ joint_counts }} AS j ON j.a = p.a AND j.b = p.b AND j.grp = p.grp
JOIN {{ sizes }} AS z ON z.grp = p.grp
LEFT JOIN covered AS c ON c.secret = p.secret

-- name: promising
-- A first screen for many pairs. No p-value for k shared baskets of n is under (k / n) ^ k, and a pair that is apart
-- needs some by chance. Each secret keeps one pair, to say how near it came.
-- In: pairs. Out: the same columns.
SELECT * EXCEPT (place)
FROM (SELECT *, row_number() OVER (PARTITION BY secret ORDER BY n_both DESC, grp, a, b) AS place FROM {{ pairs }} AS p) AS p
WHERE own OR place = 1 OR n_a * n_b >= 2 * n_baskets OR 3 * n_both > n_baskets OR power(n_both / n_baskets, n_both) <= threshold

-- name: banded
-- The baskets of the things in those pairs and of their units, with the band of their `whole` length and of their `other` lines.
-- In: held, baskets, pairs. Out: grp, t, i, kind, whole, other.
SELECT h.grp, h.t, h.i, b.kind, {{ band("b.length") }} AS whole, {{ band("b.length - h.own") }} AS other
FROM (
    SELECT * FROM {{ held }} AS h
    WHERE i IN (SELECT {{ sql.unnest(sql.list("a", "b", "unit_a", "unit_b")) }} FROM {{ pairs }} AS p)
    {{ sql.fence() }}
) AS h
JOIN {{ baskets }} AS b ON b.t = h.t

-- name: margins
-- How many baskets hold a thing in each band of the lines other than a unit. Only the baskets that hold the unit
-- leave the band of their whole length, so they alone are counted again.
-- In: banded, baskets, pairs, both_ways. Out: grp, unit, i, kind, band, n.
WITH wanted AS (
    SELECT DISTINCT grp, unit, i
    FROM (
        SELECT grp, unit, {{ sql.unnest(sql.list("a", "b", EVERY)) }} AS i
        FROM (SELECT grp, a, b, {{ sql.unnest(sql.list("unit_a", "unit_b" if both_ways else "unit_a", EVERY)) }} AS unit FROM {{ pairs }} AS p) AS p
    ) AS p
), few AS ( -- one of any two things whose shared baskets are needed
    SELECT a AS i FROM {{ pairs }} AS p UNION SELECT unit_a FROM {{ pairs }} AS p UNION SELECT unit_b FROM {{ pairs }} AS p WHERE unit_b <> b
), alone AS (
    SELECT grp, i, kind, whole, other, count(*) AS n FROM {{ banded }} AS b GROUP BY grp, i, kind, whole, other
), shared AS (
    SELECT p.grp, p.i AS p, q.i AS q, p.kind, p.whole, p.other AS p_other, q.other AS q_other, count(*) AS n
    FROM {{ banded }} AS q JOIN (SELECT * FROM {{ banded }} AS b WHERE i IN (SELECT i FROM few)) AS p ON p.t = q.t AND p.i <> q.i
    GROUP BY p.grp, p.i, q.i, p.kind, p.whole, p.other, q.other
), by_length AS (
    SELECT grp, i, kind, whole, sum(n) AS n FROM alone GROUP BY grp, i, kind, whole
    UNION ALL
    SELECT grp, {{ EVERY }}, kind, {{ band("length") }}, n FROM (SELECT grp, kind, length, count(*) AS n FROM {{ baskets }} AS b GROUP BY grp, kind, length) AS b
), leaving AS (
    SELECT m.* FROM (
        SELECT grp, p AS unit, q AS i, kind, whole, p_other AS other, n FROM shared
        UNION ALL SELECT grp, q, p, kind, whole, q_other, n FROM shared WHERE q NOT IN (SELECT i FROM few)
        UNION ALL SELECT grp, i, i, kind, whole, other, n FROM alone
        UNION ALL SELECT grp, i, {{ EVERY }}, kind, whole, other, n FROM alone
    ) AS m
    JOIN wanted AS w ON w.grp = m.grp AND w.unit = m.unit AND w.i = m.i
)
SELECT grp, unit, i, kind, band, {{ sql.cast("sum(n)", "double") }} AS n
FROM (
    SELECT w.grp, w.unit, w.i, l.kind, CASE WHEN w.unit = {{ EVERY }} THEN 0 ELSE l.whole END AS band, l.n
    FROM wanted AS w JOIN by_length AS l ON l.grp = w.grp AND l.i = w.i
    UNION ALL SELECT grp, unit, i, kind, whole, -n FROM leaving
    UNION ALL SELECT grp, unit, i, kind, other, n FROM leaving
) AS m
GROUP BY grp, unit, i, kind, band
HAVING sum(n) > 0

-- name: figures
-- What chance gives each pair: over all baskets (figure 0), and in the bands of the lines other than a (1) and than b (2).
-- In: pairs, margins, both_ways (whether to give the last). Out: grp, a, b, figure, n_both, chance, forced, free.
SELECT p.grp, p.a, p.b, p.figure, p.n_both, {{ expectation("x.n", "y.n", "z.n") }}
FROM (
    SELECT DISTINCT grp, a, b, n_both, figure, CASE figure WHEN 1 THEN unit_a WHEN 2 THEN unit_b ELSE {{ EVERY }} END AS unit
    FROM (SELECT *, {{ sql.unnest(sql.series(0, 2 if both_ways else 1)) }} AS figure FROM {{ pairs }} AS p) AS p
) AS p
JOIN {{ margins }} AS x ON x.grp = p.grp AND x.unit = p.unit AND x.i = p.a
JOIN {{ margins }} AS y ON y.grp = p.grp AND y.unit = p.unit AND y.i = p.b AND y.kind = x.kind AND y.band = x.band
JOIN {{ margins }} AS z ON z.grp = p.grp AND z.unit = p.unit AND z.i = {{ EVERY }} AND z.kind = x.kind AND z.band = x.band
GROUP BY p.grp, p.a, p.b, p.figure, p.n_both

-- name: surviving
-- A second screen. The bands of b are dear, since there are many b, and a pair shows only if plain chance or the bands
-- of a say so too.
-- In: pairs, figures (without the last), nearest (how many of each secret stay anyway). Out: the columns of pairs.
SELECT * EXCEPT (tail, place)
FROM (
    SELECT p.*, f.tail, row_number() OVER (PARTITION BY p.secret ORDER BY f.tail NULLS LAST, p.grp, p.a, p.b) AS place
    FROM {{ pairs }} AS p
    LEFT JOIN (
        SELECT grp, a, b, min(tail) AS tail FROM ({{ with_p_values(figures) }}) AS f GROUP BY grp, a, b
    ) AS f ON f.grp = p.grp AND f.a = p.a AND f.b = p.b
) AS p
WHERE own OR place <= {{ nearest }} OR tail <= threshold

-- name: test
-- `chance` is the figure that decided, and `beyond` says how far the pair is past the bands.
-- In: figures, pairs. Out: the columns of pairs, linked, apart, beyond_length, p_value, chance, beyond.
{% macro of(figure, column, otherwise) %}coalesce(max(CASE WHEN figure = {{ figure }} THEN {{ column }} END), {{ otherwise }}){% endmacro %}
WITH tested AS (
{{ with_p_values(figures) }}
), judged AS (
    SELECT grp, a, b, {{ of(0, "p_above", 1) }} AS p_plain, {{ of(0, "chance", 0) }} AS plain,
        greatest({{ of(1, "p_above", 1) }}, {{ of(2, "p_above", 1) }}) AS p_above,
        greatest({{ of(1, "p_below", 1) }}, {{ of(2, "p_below", 1) }}) AS p_below,
        greatest({{ of(1, "chance", 0) }}, {{ of(2, "chance", 0) }}) AS higher,
        least({{ of(1, "chance", 0) }}, {{ of(2, "chance", 0) }}) AS lower
    FROM tested
    GROUP BY grp, a, b
), bounded AS (
    SELECT p.*, coalesce(j.p_plain, 1) AS p_plain, coalesce(j.p_above, 1) AS p_above, coalesce(j.plain, 0) AS plain, j.higher, j.lower,
        -- The values of one column avoid each other by definition.
        CASE WHEN p.unit_a <> p.unit_b AND j.p_below < 1 THEN j.p_below ELSE 1 END AS p_below
    FROM {{ pairs }} AS p
    LEFT JOIN judged AS j ON j.grp = p.grp AND j.a = p.a AND j.b = p.b
)
SELECT secret, grp, a, b, own, n_both, n_a, n_b, n_baskets, threshold,
    checked AND least(p_plain, p_above) <= threshold AS linked,
    checked AND p_below <= threshold AND p_plain > threshold AS apart,
    p_above <= threshold AS beyond_length,
    least(p_plain, p_above, p_below) AS p_value,
    CASE WHEN p_plain <= threshold THEN plain WHEN p_above <= threshold THEN higher WHEN p_below <= threshold THEN lower ELSE plain END AS chance,
    greatest((n_both - higher) / sqrt(higher + 1), (lower - n_both) / sqrt(lower + 1)) AS beyond
FROM bounded
