{# The first level of a growth: the pairs of a root and an item that share enough baskets. sketch.sql has a further way. #}
{% from "counting/macros.sql" import bucket_share, may_join %}
{% from "macros.sql" import slot, where_baskets, where_slice, with_ids %}

-- name: usable
-- The items that are common enough to join some root.
-- In: items, roots. Out: the columns of items.
SELECT * FROM {{ items }} AS u WHERE n >= (SELECT min(need) FROM {{ roots }})

-- name: density
-- The work of the first level, from the counts of single items. A sketch gets enough words for a bucket that
-- fills by chance to stay well under the need, in baskets as long as a root's typically are. That is above the mean,
-- by a `bias` that grows with the items of a root.
-- In: roots, usable, baskets, layout, size (of a root), by_rank. Out: the fields of counting.first_level.Density.
{% set words = ("ceil" if by_rank else "round") ~ "(sum(" ~ bucket_share("r.scale", by_rank) ~ ") / count(DISTINCT u.grp) / " ~ layout.word_bits ~ ")" %}
WITH of_roots AS (
    SELECT *, {{ layout.headroom }} * bias / {{ "least_need" if by_rank else "share" }} AS scale
    FROM (
        SELECT count(*) AS n_roots, sum(n) AS n_rows, avg(least(n, n_baskets / {{ sql.word_bits }} + 1)) AS n_blocks,
            exp(sum(n * ln(need / n)) / sum(n)) AS share, min(need) AS least_need
        FROM {{ roots }}
    ) AS r
    CROSS JOIN (
        SELECT avg(power(n_rows, {{ size + 1 }})) / nullif(avg(power(n_rows, {{ size }})) * avg(n_rows), 0) AS bias FROM {{ baskets }} AS b
    ) AS b
)
SELECT max(r.n_roots) * count(*) AS pairs, max(r.n_roots * r.n_blocks) * count(*) AS blocks, max(r.n_rows) AS n_rows,
    max(r.n_rows * r.bias) * sum(u.n / u.n_baskets) / count(DISTINCT u.grp) AS cooccurrences, max(r.share) AS share,
    {{ sql.cast("greatest(1, least(" ~ layout.most_words ~ ", " ~ words ~ "))", "int") }} AS words, max(r.scale) AS scale
FROM {{ usable }} AS u CROSS JOIN of_roots AS r

-- name: by_support
-- First level, for dense data: every item common enough for each root. Bitmaps will count them.
-- In: roots, usable, partners. Out: root, item, n (an upper bound).
SELECT r.id AS root, u.i AS item, r.n
FROM {{ roots }} AS r
JOIN {{ usable }} AS u ON u.grp = r.grp
WHERE {{ may_join(partners) }}

-- name: by_join
-- First level, for a few roots: one pass over the lines.
-- In: lines(t, i), occurrences(t, i = root), usable. Out: root, item, n.
SELECT o.i AS root, l.i AS item, count(*) AS n
FROM {{ lines }} AS l JOIN {{ occurrences }} AS o ON o.t = l.t
WHERE l.i IN (SELECT i FROM {{ usable }} AS u)
GROUP BY o.i, l.i

-- name: basket_lists
-- Each basket as a list of the items common enough to matter. An entry is an item's count above its id,
-- so that the next step can compare supports without looking them up.
-- In: lines(t, i), usable, n_baskets[, within]. Out: t, entries.
SELECT l.t, array_agg({{ slot("u.n", "u.i") }}) AS entries
FROM {{ lines }} AS l
{% if within %}
SEMI JOIN {{ within }} AS w ON w.t = l.t
{% endif %}
JOIN {{ usable }} AS u ON u.i = l.i
{{ where_baskets("l.t", slice, n_baskets) }}
GROUP BY l.t

-- name: root_baskets
-- Each root's baskets, and the least entry of the step basket_lists that may join it. A root's baskets stay
-- together, which keeps its counts in the cache.
-- In: roots, partners, occurrences(t, i = root). Out: root, low, t.
SELECT h.root, {{ slot("r.n", "r.id + 1") if partners == "later" else slot("r.need", 0) }} AS low,
    {{ sql.unnest("h.baskets") }} AS t
FROM (
    SELECT r.id AS root, array_agg(o.t) AS baskets
    FROM {{ occurrences }} AS o
    JOIN {{ roots }} AS r ON r.id = o.i
    {{ where_slice("r.id", slice) }}
    GROUP BY r.id, o.t & CASE WHEN r.n > 100000 THEN 1023 ELSE 0 END -- no list grows without bound
) AS h
JOIN {{ roots }} AS r ON r.id = h.root

-- name: by_lists
-- First level, for a low need: count every item in each root's baskets.
-- In: root_baskets, lists(t, entries), min_count. Out: root, item, n.
SELECT root, {{ sql.cast("entry & 2147483647", "int") }} AS item, count(*) AS n
FROM (
    SELECT s.root, s.low, {{ sql.unnest("l.entries") }} AS entry
    FROM {{ root_baskets }} AS s JOIN {{ lists }} AS l ON l.t = s.t
    {{ where_slice("s.root", slice) }}
) AS c
WHERE entry >= low
GROUP BY root, entry
HAVING count(*) >= {{ min_count }}

-- name: kept
-- The pairs that met their root's need, to be kept for later searches.
-- In: pairs, roots. Out: root, item, n.
SELECT p.root, p.item, p.n FROM {{ pairs }} AS p JOIN {{ roots }} AS r ON r.id = p.root WHERE p.n >= r.need

-- name: nodes
-- The pairs that may share enough baskets, as the nodes of a growth.
-- In: pairs(root, item, n), roots, items, partners[, root_covers: unless the roots are items].
-- Out: id, root, parent, item, items, n, need, x_only.
{% call with_ids() %}
SELECT m.root, m.root AS parent, m.item, {{ sql.list("m.item") }} AS items,
    least(m.n, r.n, u.n) AS n, r.need, u.first_word & ~coalesce(h.bits, {{ sql.no_bits() }}) AS x_only
FROM {{ pairs }} AS m
JOIN {{ roots }} AS r ON r.id = m.root
JOIN {{ items }} AS u ON u.i = m.item
{% if root_covers %}
LEFT JOIN (SELECT id, bits FROM {{ root_covers }} AS c WHERE block = 0) AS h ON h.id = m.root
{% else %}
JOIN (SELECT i AS id, first_word AS bits FROM {{ items }} AS i) AS h ON h.id = m.root
{% endif %}
WHERE m.n >= r.need AND {{ may_join(partners) }} AND NOT array_contains(r.items, m.item)
{% endcall %}
