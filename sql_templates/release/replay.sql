{# Set a source beside the ledger: which of its baskets went out before, how, and what else the recipient holds. #}
{% from "macros.sql" import item_key %}

-- name: names
-- The source's items, followed by those that only the ledger has.
-- In: names, n_names, ledger, spelling. Out: the columns of names.
SELECT grp, name, n_rows, spellings, i FROM {{ names }} AS n
UNION ALL
SELECT '', name, 0, NULL, {{ sql.cast((n_names - 1) ~ " + row_number() OVER (ORDER BY name)", "int") }}
FROM (
    SELECT min(item) AS name FROM (SELECT DISTINCT item FROM {{ ledger }} AS l WHERE item IS NOT NULL) AS l
    WHERE {{ item_key("item", spelling) }} NOT IN (SELECT {{ item_key("name", spelling) }} FROM {{ names }} AS n)
    GROUP BY {{ item_key("item", spelling) }}
) AS l

-- name: spellings
-- In: ledger, names, spelling. Out: item (as the ledger has it), i.
SELECT l.item, n.i
FROM (SELECT DISTINCT item FROM {{ ledger }} AS l) AS l JOIN {{ names }} AS n ON {{ item_key("n.name", spelling) }} = {{ item_key("l.item", spelling) }}

-- name: lines
-- The ledger's lines under the source's item ids.
-- In: ledger, spellings. Out: kind, id, i, origin (of a line that format 1 moved), in_source.
SELECT l.kind, l.id, n.i, l.origin, l.in_source FROM {{ ledger }} AS l JOIN {{ spellings }} AS n ON n.item = l.item

-- name: recurring
-- The baskets whose tid went out before. One is the `same` if it holds what it held then, `changed` if it holds what
-- went out, as after a change script, and otherwise `corrected`. Where several releases used a tid, it means the
-- basket with the same lines, of the release that fits best; or else the latest.
-- In: ledger, lines, source, treated (ids). Out: t, id, tid, state, was_vacant, is_vacant (it holds only treated lines).
WITH past AS (
    SELECT id, batch, tid FROM {{ ledger }} AS l WHERE kind = 'basket' AND tid IN (SELECT {{ sql.cast("tid", "text") }} FROM {{ source.baskets }} AS b)
), recorded AS (
    SELECT id, count(CASE WHEN kept THEN 1 END) = 0 AND count(CASE WHEN held THEN 1 END) > 0 AS was_vacant,
        bit_xor(CASE WHEN held THEN {{ sql.luck(1, "i") }} ELSE 0 END) AS held, bit_xor(CASE WHEN sent THEN {{ sql.luck(1, "i") }} ELSE 0 END) AS sent
    FROM (
        SELECT id, i, bool_or(kind <> 'added' AND in_source) AS held, bool_or(kind <> 'removed' AND in_source) AS sent, bool_or(kind = 'kept') AS kept
        FROM {{ lines }} AS l WHERE id IN (SELECT id FROM past) GROUP BY id, i
    ) AS l
    GROUP BY id
), present AS (
    SELECT l.t, bit_xor({{ sql.luck(1, "l.i") }}) AS digest, count(u.i) = count(*) AS is_vacant
    FROM {{ source.lines }} AS l LEFT JOIN {{ treated }} AS u ON u.i = l.i
    GROUP BY l.t
), matched AS (
    SELECT b.t, p.id, p.tid, p.batch, coalesce(r.was_vacant, FALSE) AS was_vacant, coalesce(n.is_vacant, FALSE) AS is_vacant, r.held <> r.sent AS edited,
        CASE coalesce(n.digest, 0) WHEN coalesce(r.held, 0) THEN 'same' WHEN coalesce(r.sent, 0) THEN 'changed' ELSE 'corrected' END AS state
    FROM {{ source.baskets }} AS b
    JOIN past AS p ON p.tid = {{ sql.cast("b.tid", "text") }}
    LEFT JOIN recorded AS r ON r.id = p.id
    LEFT JOIN present AS n ON n.t = b.t
), compared AS ( -- a script edits all of a release's baskets, so where most are unedited, a match is a coincidence
    SELECT t, id, tid, batch, was_vacant, is_vacant, CASE
        WHEN state = 'changed' AND sum(CASE WHEN state = 'changed' THEN 1 WHEN state = 'same' AND edited THEN -1 ELSE 0 END) OVER (PARTITION BY batch) < 0
        THEN 'corrected' ELSE state END AS state
    FROM matched
)
SELECT t, id, tid, state, was_vacant, is_vacant
FROM (
    SELECT c.*, row_number() OVER (PARTITION BY c.t ORDER BY c.state = 'corrected', CASE WHEN c.state <> 'corrected' THEN -f.n END, c.id DESC) AS choice
    FROM compared AS c
    JOIN (SELECT batch, count(CASE WHEN state <> 'corrected' THEN 1 END) AS n FROM compared GROUP BY batch) AS f ON f.batch = c.batch
) AS c
WHERE choice = 1

-- name: differing
-- In: recurring. Out: how many tids recur, how many of them with other lines, and one of those.
SELECT count(*), count(CASE WHEN state = 'corrected' THEN 1 END), min(CASE WHEN state = 'corrected' THEN tid END) FROM {{ recurring }} AS r

-- name: repeated
-- The baskets that go out as they did: those that recur, and each inserted basket whose donor does. A correction must
-- not show that a basket holds, or held, only treated lines. So one that is left with nothing else does not go out,
-- just as it would not without them, and one that gains its first other line counts as new.
-- In: ledger, recurring, first (new basket), unlinks. Out: t, id, state, goes.
WITH known AS (
    SELECT t, id, state, NOT (state = 'corrected' AND is_vacant AND NOT was_vacant) AS goes FROM {{ recurring }} AS r
    WHERE NOT (state = 'corrected' AND was_vacant AND NOT is_vacant AND {{ unlinks | literal }})
)
SELECT * FROM known
UNION ALL
SELECT {{ sql.cast((first - 1) ~ " + row_number() OVER (ORDER BY id)", "basket") }}, id, 'inserted', TRUE
FROM {{ ledger }} AS l
WHERE kind = 'basket' AND tid IS NULL AND origin IN (SELECT id FROM known)

-- name: counts
-- In: repeated. Out: the baskets that go out again, those corrected, those inserted.
SELECT count(CASE WHEN goes THEN 1 END), count(CASE WHEN state = 'corrected' THEN 1 END), count(CASE WHEN state = 'inserted' THEN 1 END)
FROM {{ repeated }} AS r

-- name: going
-- In: repeated. Out: t, tid (its number), of the baskets that go out again.
SELECT t, id AS tid FROM {{ repeated }} AS r WHERE goes

-- name: arrivals
-- The lines that the repeated baskets got, with the basket that each came from if that is known and here too. A line
-- that has since been deleted or filtered out of that basket, or whose whole item has, does not go out again.
-- In: lines, repeated, source(t, i). Out: origin, t, i.
SELECT DISTINCT o.t AS origin, r.t, l.i
FROM {{ lines }} AS l
JOIN {{ repeated }} AS r ON r.id = l.id
LEFT JOIN (SELECT * FROM {{ repeated }} AS r WHERE state <> 'changed') AS o ON o.id = l.origin
LEFT JOIN {{ source }} AS s ON s.t = o.t AND s.i = l.i
LEFT JOIN (SELECT DISTINCT i FROM {{ source }} AS s) AS sold ON sold.i = l.i
CROSS JOIN (SELECT count(CASE WHEN state = 'corrected' THEN 1 END) AS n FROM {{ repeated }} AS r) AS corrections
WHERE l.kind = 'added' AND r.goes AND (r.state = 'changed' OR s.t IS NOT NULL OR o.t IS NULL AND (sold.i IS NOT NULL OR corrections.n = 0))

-- name: late
-- The lines that corrected baskets have gained since they went out.
-- In: lines, repeated, source(t, i). Out: t, i.
SELECT s.t, s.i
FROM {{ source }} AS s JOIN {{ repeated }} AS r ON r.t = s.t
WHERE r.state = 'corrected' AND NOT EXISTS (SELECT 1 FROM {{ lines }} AS l WHERE l.id = r.id AND l.i = s.i AND l.kind <> 'added')

-- name: late_treated
-- A late line of a treated item would show its true company, and its basket can take no more. So it is left out.
-- In: late, treated (ids). Out: t, i.
SELECT t, i FROM {{ late }} AS l WHERE i IN (SELECT i FROM {{ treated }} AS u)

-- name: removals
-- The lines that the repeated baskets lose and do not get back.
-- In: lines, repeated, arrivals, late_treated, source(t, i). Out: t, i.
SELECT t, i FROM (
    SELECT s.t, s.i
    FROM {{ source }} AS s
    JOIN {{ repeated }} AS r ON r.t = s.t
    LEFT JOIN (SELECT id, i FROM {{ lines }} AS l WHERE kind = 'removed') AS l ON l.id = r.id AND l.i = s.i
    WHERE l.id IS NOT NULL OR NOT r.goes
    UNION
    SELECT t, i FROM {{ late_treated }} AS l
) AS l
WHERE NOT EXISTS (SELECT 1 FROM {{ arrivals }} AS a WHERE a.t = l.t AND a.i = l.i)

-- name: stored
-- The values with which added lines went out. Those of a column that the ledger lacks are NULL.
-- In: ledger, repeated, spellings, columns, needed (names: rows that lack one of these are left out). Out: t, i, the fields.
SELECT r.t, n.i
{% for column in columns %}
    {% set place = "nullif(array_position(l.columns, " ~ column.name | literal ~ "), 0)" %}
    , CAST({{ sql.at("l.cells", sql.cast(place, "int")) }} AS {{ column.type }}) AS {{ column.field }}
{% endfor %}
FROM {{ ledger }} AS l
JOIN {{ repeated }} AS r ON r.id = l.id
LEFT JOIN {{ spellings }} AS n ON n.item = l.item
WHERE l.kind = 'added'{{ " AND " ~ sql.has_all("l.columns", needed | literal) if needed }}

-- name: groups
-- Every basket that went out, with its release and --within values. Those that are not here get negative ids.
-- In: ledger, repeated. Out: t, id, value.
SELECT coalesce(r.t, -l.id) AS t, l.id, l.grp AS value
FROM {{ ledger }} AS l LEFT JOIN (SELECT * FROM {{ repeated }} AS r WHERE goes) AS r ON r.id = l.id
WHERE l.kind = 'basket'

-- name: earlier_lines
-- What the baskets that are not here held when they went out. Only an added line can stand twice.
-- In: lines, groups. Out: t, i.
WITH line AS (
    SELECT g.t, l.i, l.kind FROM {{ lines }} AS l JOIN {{ groups }} AS g ON g.id = l.id WHERE g.t < 0
)
SELECT t, i FROM line WHERE kind = 'kept'
UNION ALL
(SELECT t, i FROM line WHERE kind = 'added' EXCEPT SELECT t, i FROM line WHERE kind = 'kept')
