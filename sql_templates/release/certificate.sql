{# Recount what a certificate may claim, from the written file and the source as they are stored. #}
{% from "macros.sql" import trimmed, unescape_formula %}

-- name: rows
-- In: source(tid, item, c0, ...), spellings, fields, escaped. Out: tid, name, the fields, all as text.
SELECT {{ sql.cast("s.tid", "text") }} AS tid, n.name
{%- for field in fields %}, {{ trimmed(unescape_formula(sql.cast("s." ~ field, "text")) if escaped else "s." ~ field) }} AS c{{ loop.index0 }}{% endfor %}

FROM {{ source }} AS s LEFT JOIN {{ spellings }} AS n ON n.item = s.item
WHERE s.tid IS NOT NULL

-- name: lines
-- In: source, file (both rows), numbers(t, tid: in the file), baskets(t, tid: in the source).
-- Out: the fields of release.certificate.Differences.
WITH line AS (
    SELECT tid, name, max(was) AS was, max(now) AS now
    FROM (
        SELECT tid, name, 1 AS was, 0 AS now FROM {{ source }} AS s
        UNION ALL
        SELECT coalesce({{ sql.cast("b.tid", "text") }}, ' new ' || f.tid), f.name, 0, 1
        FROM {{ file }} AS f
        LEFT JOIN {{ numbers }} AS n ON {{ sql.cast("n.tid", "text") }} = f.tid
        LEFT JOIN {{ baskets }} AS b ON b.t = n.t
    ) AS l
    GROUP BY tid, name
), item AS (
    SELECT sum(now) - sum(was) AS change, count(CASE WHEN was = 0 THEN 1 END) AS untrue, count(CASE WHEN now = 0 THEN 1 END) AS missing
    FROM line WHERE name IS NOT NULL GROUP BY name
)
SELECT (SELECT count(DISTINCT tid) FROM {{ source }} AS s), (SELECT count(DISTINCT tid) FROM {{ file }} AS f),
    count(CASE WHEN change <> 0 THEN 1 END), coalesce(sum(untrue), 0), coalesce(sum(missing), 0)
FROM item

-- name: column
-- In: source, file (both rows), field. Out: the baskets of the largest value in which some item's count of rows differs; 0 if none.
WITH off AS (
    SELECT DISTINCT value
    FROM (
        SELECT name, {{ sql.luck(field) }} AS value, -1 AS n FROM {{ source }} AS s
        UNION ALL
        SELECT name, {{ sql.luck(field) }}, 1 FROM {{ file }} AS f
    ) AS r
    WHERE name IS NOT NULL
    GROUP BY name, value
    HAVING sum(n) <> 0
)
SELECT coalesce(max(coalesce(f.n, 1)), 0)
FROM off AS o
LEFT JOIN (SELECT {{ sql.luck(field) }} AS value, count(DISTINCT tid) AS n FROM {{ file }} AS f GROUP BY 1) AS f ON f.value = o.value
