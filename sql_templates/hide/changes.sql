{# The data as a plan leaves it. #}

-- name: net
-- The lines that edits in one direction leave changed. An edit that another undid is no change.
-- In: done(t, i), undone(t, i). Out: t, i.
SELECT t, i FROM {{ done }} AS d EXCEPT SELECT t, i FROM {{ undone }} AS u

-- name: rows
-- The lines as a plan leaves them.
-- In: rows, changes. Out: t, i.
SELECT r.t, r.i FROM {{ rows }} AS r
{% if not changes.removed.empty %}
WHERE NOT EXISTS (SELECT 1 FROM {{ changes.removed }} AS gone WHERE gone.t = r.t AND gone.i = r.i)
{% endif %}
UNION ALL
SELECT t, i FROM {{ changes.added }} AS added

-- name: baskets
-- The baskets, then the new ones. n_rows only feeds estimates, so edits to old baskets leave it be.
-- In: data.baskets, changes. Out: tid, grp, n_rows, t.
{% set first = data.stats.n_baskets %}
SELECT tid, grp, n_rows, t FROM {{ data.baskets }} AS b
{% if changes.n_new %}
UNION ALL
SELECT NULL AS tid, '' AS grp, count(added.i) AS n_rows, new.t
FROM (SELECT {{ sql.unnest(sql.series(sql.cast(first, "bigint"), first + changes.n_new - 1)) }} AS t) AS new
LEFT JOIN {{ changes.added }} AS added ON added.t = new.t
GROUP BY new.t
{% endif %}

-- name: first
-- The first basket that a plan touches. The bitmaps before it can stay as they are.
-- In: changes, n_baskets (before them). Out: the first basket that is changed or new.
SELECT least(min(t), {{ n_baskets }})
FROM (SELECT t FROM {{ changes.added }} UNION ALL SELECT t FROM {{ changes.removed }}) AS changed

-- name: items
-- In: added, removed. Out: i, each once.
SELECT i FROM {{ added }} AS a UNION SELECT i FROM {{ removed }} AS r

-- name: protected
-- How many of a plan's lines are of protected items.
-- In: added, removed, protected (ids). Out: the number of lines.
SELECT count(*) FROM (SELECT i FROM {{ added }} AS a UNION ALL SELECT i FROM {{ removed }} AS r) AS c
WHERE array_contains({{ protected | literal }}, i)

-- name: digest
-- Numbers that depend on every line and on the order of the source's tids, which a release does not show.
-- In: covers. Out: two digests.
SELECT bit_xor(bits), sum({{ sql.cast("block", "wide") }} * id) FROM {{ covers }} AS c

-- name: nothing
-- In: rows. Out: none of them, under the same columns.
SELECT * FROM {{ rows }} AS r WHERE FALSE

-- name: lines
-- In: rows. Out: t, i, each once.
SELECT DISTINCT t, i FROM {{ rows }} AS r

-- name: of_baskets
-- In: table(t, ...), baskets(t). Out: the rows of those baskets.
SELECT * FROM {{ table }} AS r WHERE t IN (SELECT t FROM {{ baskets }} AS b)
