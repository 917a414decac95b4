{# The source under integer ids, with its further columns: what is hidden, recounted and released. #}
{% from "macros.sql" import item_key, unescape_formula, where_baskets %}

-- name: baskets
-- The order of the ids means nothing, and no release depends on it.
-- In: source(tid), first (the lowest id). Out: tid, t.
WITH basket AS (
    SELECT DISTINCT tid FROM {{ source }} AS s WHERE tid IS NOT NULL
)
SELECT tid, {{ sql.cast("t + %d" % first, "basket") }} AS t FROM ({{ sql.counted("basket", "t", "tid") }}) AS b

-- name: rows
-- A row that names no item has a NULL i.
-- In: source(tid, item, c0, ...), baskets, names, fields, unescaped (those that CSV escaped). Out: t, i, the fields.
SELECT s.t, n.i{% for field in fields %}, {{ unescape_formula("s." ~ field) if field in unescaped else "s." ~ field }} AS {{ field }}{% endfor %}

FROM (SELECT b.t, s.* FROM {{ source }} AS s JOIN {{ baskets }} AS b ON b.tid = s.tid {{ sql.fence() }}) AS s
LEFT JOIN (SELECT i, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n ON n.item = s.item

-- name: distinct_rows
-- In: rows, n_baskets, slice. Out: t, i, each once. One number is told from another faster than two are.
SELECT {{ sql.cast(sql.shifted("line", 31), "basket") }} AS t, {{ sql.cast("nullif(line & 2147483647, 2147483647)", "int") }} AS i
FROM (
    SELECT DISTINCT {{ sql.cast("t", "bigint") }} * 2147483648 + coalesce(i, 2147483647) AS line FROM {{ rows }} AS r
    {{ where_baskets("t", slice, n_baskets) }}
) AS l

-- name: lines
-- In: rows. Out: t, i, of those that name an item.
SELECT t, i FROM {{ rows }} AS r WHERE i IS NOT NULL

-- name: counts
-- In: names, lines. Out: the rows that name an item, and the same without repeats.
SELECT (SELECT coalesce(sum(n_rows), 0) FROM {{ names }} AS n), (SELECT count(*) FROM {{ lines }} AS l)

-- name: recount_names
-- In: names(i, name), spelling. Out: i, name, spelt, as the recount has them.
SELECT i, {{ item_key("name", spelling) }} AS name, name AS spelt FROM {{ names }} AS n

-- name: padded
-- In: lines(t, i), baskets(t). Out: t, i: the lines, and a row with no item for every basket, so that none is lost.
SELECT t, i FROM {{ lines }} AS l UNION ALL SELECT t, NULL FROM {{ baskets }} AS b
