{# A digest of a table of baskets, made by one query with no work table. #}

-- name: lines
-- Each stored line by the name of its item.
-- In: source(tid, item), names. Out: tid, name.
SELECT s.tid, n.name
FROM {{ source }} AS s JOIN {{ names }} AS n ON n.item = s.item
WHERE s.tid IS NOT NULL AND n.name IS NOT NULL

-- name: digest
-- A digest of the baskets that does not depend on row order or on how items are spelt.
-- In: source(tid, item), lines. Out: fingerprint.
SELECT b.n || '-' || l.n || '-' || {{ sql.cast("coalesce(b.digest, 0) + coalesce(l.digest, 0)", "text") }} AS fingerprint
FROM (
    SELECT count(*) AS n, sum({{ sql.cast(sql.scramble("tid"), "wide") }}) AS digest
    FROM (SELECT DISTINCT {{ sql.cast("tid", "text") }} AS tid FROM {{ source }} AS s WHERE tid IS NOT NULL) AS b
) AS b
CROSS JOIN (
    SELECT count(*) AS n, sum({{ sql.cast(sql.scramble("length(tid) || ':' || tid || name"), "wide") }}) AS digest
    FROM (SELECT DISTINCT {{ sql.cast("tid", "text") }} AS tid, name FROM {{ lines }} AS l) AS l
) AS l
