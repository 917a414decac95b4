-- Each basket's signature: the buckets of which it holds an item (`once`), and may hold two or more (`twice`).
-- Two items in a bucket add up to the next bit: 010 + 010 = 100. The xor keeps just the odd ones, so (sum - xor) / 2
-- has a bit for each bucket with two or three. With four, bits run into each other and no longer account for all n
-- items; `twice` then falls back to `once`, which is safe.
-- In: lines(t, i), buckets, n_baskets[, within]. Out: slot (basket and word), once, twice.
{% from "macros.sql" import where_baskets %}
{% set halves = sql.shifted("total - odd", 1) %}
SELECT slot, once,
    CASE WHEN n = {{ sql.bit_count("odd") }} + 2 * {{ sql.bit_count(halves) }} THEN {{ halves }} ELSE once END AS twice
FROM (
    SELECT {{ sql.cast("l.t", "bigint") }} * b.words + b.word AS slot,
        bit_or(b.mask) AS once, bit_xor(b.mask) AS odd, {{ sql.try_sum("b.mask") }} AS total, count(*) AS n
    FROM {{ lines }} AS l
    {% if within %}
    SEMI JOIN {{ within }} AS w ON w.t = l.t
    {% endif %}
    JOIN {{ buckets }} AS b ON b.i = l.i
    {{ where_baskets("l.t", slice, n_baskets) }}
    GROUP BY 1
) AS s
