-- Ids for the new baskets: random UUIDs, or the numbers after the highest. Where the type has no room there,
-- unused numbers near 0 take their place. There may be too few.
-- In: used(tid), n_used, first (new basket), n_new, uuids, stored_type, tid_type, salt. Out: t, tid.
{% if uuids %}
SELECT t, concat_ws('-', substr(h, 1, 8), substr(h, 9, 4), '4' || substr(h, 14, 3), '8' || substr(h, 18, 3), substr(h, 21)) AS tid
FROM (
    SELECT t, md5({{ salt | literal }} || 'tid' || t) AS h
    FROM (SELECT {{ sql.unnest(sql.series(sql.cast(first, "bigint"), first + n_new - 1)) }} AS t) AS n
) AS n
{% else %}
{% set wide = sql.types["wide"] %}
WITH used AS (
    SELECT DISTINCT try_cast({{ sql.cast("tid", "text") }} AS {{ wide }}) AS number FROM {{ used }} AS u
), above AS (
    SELECT k AS turn, top + k AS number
    FROM (SELECT {{ sql.unnest(sql.series(1, n_new)) }} AS k) AS n
    CROSS JOIN (SELECT coalesce(max(number), 0) AS top FROM used WHERE number < CAST('{{ "9" * 37 }}' AS {{ wide }})) AS u
), candidate AS (
    SELECT turn, number FROM above
    UNION ALL
    SELECT {{ n_new }} + abs(k) + CASE WHEN k > 0 THEN 0 ELSE {{ n_used + n_new + 1 }} END, k
    FROM (SELECT {{ sql.unnest(sql.series(-n_new, n_used + n_new)) }} AS k) AS n
    WHERE NOT EXISTS (SELECT 1 FROM above WHERE above.number = k)
)
SELECT {{ first - 1 }} + row_number() OVER (ORDER BY turn) AS t, CAST(number AS {{ tid_type }}) AS tid
FROM (
    SELECT turn, number FROM candidate AS c
    WHERE try_cast(number AS {{ stored_type }}) IS NOT NULL AND NOT EXISTS (SELECT 1 FROM used WHERE used.number = c.number)
    ORDER BY turn
    LIMIT {{ n_new }}
) AS free
{% endif %}
