{# The check on totals: whether a thing's counts by store, by release or by price single out its secret partner.

   A thing's *residual* in a value is its count there, less what its share of all lines would give, over the root of
   that. Two things are *alike* as the cosine of their residuals. A thing that follows the crowd has residuals of noise,
   whose direction means nothing, so a constant is added to the partner's length. Most counts are 0, so the sums are
   rearranged to need only the others.

   A dealt item follows the baskets and not the lines, so it *leans* towards the values with short baskets, as fuel does.
   That says nothing of its partner, so the lean is taken out of every residual. #}
{% from "audit/macros.sql" import recommendable %}

-- name: by_basket
-- In: lines(t, i), baskets(t), groups(t, value). Out: i, value, n. A row with no i counts the value's baskets.
SELECT l.i, g.value, count(*) AS n
FROM (SELECT t, i FROM {{ lines }} AS l WHERE i IS NOT NULL UNION ALL SELECT t, NULL FROM {{ baskets }} AS b) AS l
JOIN (SELECT t, {{ sql.luck("value") }} AS value FROM {{ groups }} AS g) AS g ON g.t = l.t
GROUP BY l.i, g.value

-- name: by_line
-- In: rows(i, the field). Out: i, value, n.
SELECT i, {{ sql.luck(field) }} AS value, count(*) AS n FROM {{ rows }} AS r WHERE i IS NOT NULL GROUP BY i, {{ sql.luck(field) }}

-- name: counts
-- The same for categories too, each count with the one `expected`.
-- In: counts(i, value, n)[, groups]. Out: i, value, n, total, share, expected, tilt (the lean of one line there).
WITH summed AS (
    SELECT value, {{ sql.cast("sum(CASE WHEN i IS NOT NULL THEN n END)", "double") }} AS n_lines, sum(CASE WHEN i IS NULL THEN n END) AS n_baskets
    FROM {{ counts }} AS c GROUP BY value HAVING count(i) > 0
), compared AS (
    SELECT value, n_lines / sum(n_lines) OVER () AS share, n_baskets / n_lines * sum(n_lines) OVER () / sum(n_baskets) OVER () - 1 AS shorter FROM summed
), share AS (
    SELECT value, share, coalesce(shorter / sqrt(1e-12 + sum(share * shorter * shorter) OVER ()), 0) AS tilt FROM compared
), counted AS (
    SELECT i, value, {{ sql.cast("n", "double") }} AS n FROM {{ counts }} AS c WHERE i IS NOT NULL
{% if groups %}
    UNION ALL
    SELECT g.thing, c.value, sum(c.n) FROM {{ counts }} AS c JOIN {{ groups }} AS g ON g.i = c.i GROUP BY g.thing, c.value
{% endif %}
)
SELECT c.i, c.value, c.n, t.total, s.share, t.total * s.share AS expected, s.tilt
FROM counted AS c
JOIN share AS s ON s.value = c.value
JOIN (SELECT i, sum(n) AS total FROM counted GROUP BY i) AS t ON t.i = c.i

-- name: likeness
-- How alike each secret thing and every other are. `noise` is the same in standard deviations of sampling noise, and
-- `agreement` in those that the values' own sizes allow, so that one value alone gives 1 at most.
-- In: counts, terms, things, sizes, damping. Out: a, b, level, likeness, noise, agreement.
WITH thing AS (
    SELECT i, total, lean, greatest(0, squares - total - lean * lean) AS spread
    FROM (SELECT i, min(total) AS total, sum(n * n / expected) AS squares, sum(n * tilt) / sqrt(min(total)) AS lean FROM {{ counts }} AS c GROUP BY i) AS c
), subject AS (
    SELECT * FROM thing WHERE i IN (SELECT a FROM {{ terms }} AS t) AND spread > 1e-6
), held AS ( -- the subject's own values; in any other, its squared residual is what was expected there
    SELECT c.i AS a, c.value, c.n, c.share, power(c.n - c.expected, 2) / c.expected - c.expected AS excess
    FROM {{ counts }} AS c WHERE c.i IN (SELECT i FROM subject)
), shared AS (
    SELECT h.a, c.i AS b, sum(h.n * c.n / c.share) AS product, sum(h.excess * (c.n * c.n / c.expected - 2 * c.n)) AS weight
    FROM held AS h JOIN {{ counts }} AS c ON c.value = h.value
    GROUP BY h.a, c.i
), summed AS (
    SELECT a.i AS a, b.i AS b, a.spread AS spread_a, b.spread AS spread_b, b.total,
        coalesce(s.product, 0) / sqrt(a.total * b.total) - sqrt(a.total * b.total) - a.lean * b.lean AS dot,
        coalesce(s.weight, 0) + a.total * w.weight + b.total * (h.weight + a.total * v.squares) AS variance
    FROM subject AS a
    JOIN (SELECT a, sum(excess * share) AS weight FROM held GROUP BY a) AS h ON h.a = a.i
    CROSS JOIN thing AS b
    JOIN (SELECT i, sum(share * (n * n / expected - 2 * n)) AS weight FROM {{ counts }} AS c GROUP BY i) AS w ON w.i = b.i
    CROSS JOIN (SELECT sum(share * share) AS squares FROM (SELECT DISTINCT value, share FROM {{ counts }} AS c) AS c) AS v
    LEFT JOIN shared AS s ON s.a = a.i AND s.b = b.i
)
SELECT s.a, s.b, b.level, round(s.dot / sqrt(s.spread_a * (s.spread_b + {{ damping }})), 9) AS likeness,
    s.dot / sqrt(s.spread_a) AS noise, s.dot / sqrt(greatest(s.variance, 1e-9)) AS agreement
FROM summed AS s
JOIN {{ things }} AS a ON a.i = s.a
JOIN {{ things }} AS b ON b.i = s.b AND b.unit <> a.unit
CROSS JOIN (SELECT sum(n) AS n FROM {{ sizes }} AS z) AS z
WHERE s.total >= {{ recommendable("z.n") }} OR s.b IN (SELECT b FROM {{ terms }} AS t WHERE b IS NOT NULL)

-- name: singled_out
-- A partner must be among the first, and beyond noise. A known one must also stand where an item taken at random seldom
-- would: in the first few of many, or far ahead of the second. Any other must agree with the thing in many values.
-- In: likeness, terms, things, rate, screen, sigmas, lead, open (whether to look for unknown partners).
-- Out: secret, i, partner, place, among.
WITH ranked AS (
    SELECT *, count(*) OVER (PARTITION BY a, level) AS among,
        count(*) OVER (PARTITION BY a, level ORDER BY likeness DESC) AS place, -- those that tie all take the last place
        lead(likeness) OVER (PARTITION BY a, level ORDER BY likeness DESC) AS next
    FROM {{ likeness }} AS l
), term AS (
    SELECT *, count(*) OVER () AS n_terms FROM (SELECT min(secret) AS secret, a, b FROM {{ terms }} AS t WHERE a IN (SELECT a FROM ranked) GROUP BY a, b) AS t
)
SELECT t.secret, a.spelt, b.spelt, min(r.place) AS place, r.among
FROM term AS t
JOIN ranked AS r ON r.a = t.a AND r.b = coalesce(t.b, r.b)
JOIN {{ things }} AS a ON a.i = r.a
JOIN {{ things }} AS b ON b.i = r.b
WHERE r.place <= {{ screen }} AND r.noise >= {{ sigmas }} AND CASE
    WHEN t.b IS NULL THEN {{ open | literal }} AND (r.b >= 0 OR r.a < 0)
        AND r.agreement > sqrt(2 * ln(r.among * t.n_terms / {{ rate | literal }}))
    ELSE r.place <= {{ rate | literal }} * r.among / t.n_terms OR r.place = 1 AND r.likeness >= {{ lead }} * greatest(r.next, 0)
END
GROUP BY t.secret, a.spelt, b.spelt, r.among
ORDER BY place, t.secret, b.spelt
