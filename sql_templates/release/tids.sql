{# The ids of a release's baskets: new numbers, or the source's own tids and unused ones like them. #}

-- name: shuffled
-- New basket numbers in a random order, which goes by the baskets' keys and not by their handles.
-- In: baskets(t, key), salt, first (the lowest number). Out: t, tid.
WITH dealt AS (
    SELECT t, luck, luck % 1024 AS pile FROM (SELECT t, {{ sql.luck(salt, "key") }} AS luck FROM {{ baskets }} AS b) AS b
)
SELECT t, place + {{ first }} AS tid FROM ({{ sql.numbered("dealt", "place", "pile", "luck") }}) AS b

-- name: keys
-- Where baskets are inserted or edited, their order must not be undone without the salt.
-- In: baskets(t), salt[, known(t): baskets to leave out]. Out: t, key.
SELECT t, {{ sql.scramble(salt | literal ~ " || t") }} AS key FROM {{ baskets }} AS b
{% if known %}
WHERE t NOT IN (SELECT t FROM {{ known }} AS k)
{% endif %}

-- name: numbers
-- In: table(t, tid, ...). Out: t, tid.
SELECT t, tid FROM {{ table }} AS b

-- name: own
-- The baskets that keep their source's tid.
-- In: baskets(t, tid), going(t)[, rows(t): one of which a basket must hold]. Out: t, tid.
SELECT t, tid FROM {{ baskets }} AS b
WHERE t IN (SELECT t FROM {{ going }} AS g){{ " AND t IN (SELECT t FROM %s AS r)" % rows if rows }}

-- name: lacking
-- The others, in the order of their `by`.
-- In: numbers(t, tid), own, by. Out: t, turn (from 0).
SELECT t, row_number() OVER (ORDER BY {{ by }}) - 1 AS turn FROM {{ numbers }} AS n WHERE t NOT IN (SELECT t FROM {{ own }} AS o)

-- name: given
-- In: lacking(t, turn), unused(turn, tid). Out: t, tid.
SELECT l.t, u.tid FROM {{ lacking }} AS l JOIN {{ unused }} AS u ON u.turn = l.turn

-- name: piles
-- Cut the baskets, in the order of their tids, into piles of one size.
-- In: numbers(t, tid), n_piles. Out: t, tid, pile (from 0).
SELECT t, tid, {{ sql.cast("ntile(%d) OVER (ORDER BY tid) - 1" % n_piles, "int") }} AS pile FROM {{ numbers }} AS b

-- name: end
-- In: numbers(t). Out: the handle after the last.
SELECT coalesce(max(t), 0) + 1 FROM {{ numbers }} AS b

-- name: type
-- The type of the basket ids, and whether every id is a UUID.
-- In: baskets(tid). Out: type, all_uuids.
SELECT min(typeof(tid)), bool_and({{ sql.matches(sql.cast("tid", "text"), "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$" | literal) }})
FROM {{ baskets }} AS b

-- name: unused
-- Ids for the new baskets: random UUIDs, or the numbers after the highest. Where the type has no room there,
-- unused numbers near 0 take their place. There may be too few.
-- In: used(tid), n_used, n_new, uuids, stored_type, tid_type, salt. Out: turn (from 0), tid.
{% if uuids %}
SELECT t AS turn, concat_ws('-', substr(h, 1, 8), substr(h, 9, 4), '4' || substr(h, 14, 3), '8' || substr(h, 18, 3), substr(h, 21)) AS tid
FROM (
    SELECT t, md5({{ salt | literal }} || 'tid' || t) AS h
    FROM (SELECT {{ sql.unnest(sql.series(sql.cast(0, "bigint"), n_new - 1)) }} AS t) AS n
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
SELECT row_number() OVER (ORDER BY free.turn) - 1 AS turn, CAST(number AS {{ tid_type }}) AS tid
FROM (
    SELECT turn, number FROM candidate AS c
    WHERE try_cast(number AS {{ stored_type }}) IS NOT NULL AND NOT EXISTS (SELECT 1 FROM used WHERE used.number = c.number)
    ORDER BY turn
    LIMIT {{ n_new }}
) AS free
{% endif %}
