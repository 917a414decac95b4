-- The buckets that each basket fills once or more, and those that it may fill twice or more. The sum of
-- its bits, less their xor and halved, shows the latter, unless four in a bucket have caused a carry.
-- In: meeting, layout, lines(t, i), buckets. Out: slot (basket and word), once, twice.
{% from "macros.sql" import where_baskets %}
{% set halves = sql.shifted("total - odd", 1) %}
SELECT slot, once,
    CASE WHEN n = {{ sql.bit_count("odd") }} + 2 * {{ sql.bit_count(halves) }} THEN {{ halves }} ELSE once END AS twice
FROM (
    SELECT {{ sql.cast("l.t", "bigint") }} * b.words + b.word AS slot,
        bit_or(b.mask) AS once, bit_xor(b.mask) AS odd, {{ sql.try_sum("b.mask") }} AS total, count(*) AS n
    FROM {{ lines }} AS l
    {% if meeting.within %}
    SEMI JOIN {{ meeting.within }} AS w ON w.t = l.t
    {% endif %}
    JOIN {{ buckets }} AS b ON b.i = l.i
    {{ where_baskets("l.t", slice, meeting.data.baskets.size) }}
    GROUP BY 1
) AS s
