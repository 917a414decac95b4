{# Turn lines of (tid, item) into integer ids and bitmaps, and describe what was read. #}
{% from "macros.sql" import bit_of, block_of, is_item, item_key, item_name, where_baskets %}

-- name: count_rows
-- The size of a table.
-- In: table. Out: its number of rows.
SELECT count(*) FROM {{ table }} AS t

-- name: names
-- Number the items, rarest first. Each distinct stored value is cleaned once, not once per row.
-- In: source(tid, item[, grp]). Out: grp, name, n_rows, spellings, i.
WITH stored AS (
    SELECT item, {{ "grp" if grouped else "'' AS grp" }}, count(*) AS n_rows
    FROM {{ source }} AS source
    WHERE tid IS NOT NULL
    GROUP BY item{{ ", grp" if grouped }}
), cleaned AS (
    SELECT item, grp, n_rows, CASE WHEN {{ is_item("name", spelling) }} THEN name END AS clean
    FROM (SELECT *, {{ item_name("item", spelling) }} AS name FROM stored) AS stored
), merged AS (
    SELECT grp, min(clean) AS name, {{ sql.cast("sum(n_rows)", "bigint") }} AS n_rows, array_agg(item) AS spellings
    FROM cleaned
    GROUP BY grp, {{ item_key("clean", spelling) }}
    HAVING count(clean) > 0 -- a WHERE would be pushed down, and clean every row
)
SELECT grp, name, n_rows, spellings, {{ sql.cast("row_number() OVER (ORDER BY n_rows, name, grp) - 1", "int") }} AS i
FROM merged

-- name: baskets
-- Number the baskets, longest first: long ones then share bitmap words.
-- In: source(tid, item[, grp]), first (the lowest id), large. Out: tid, grp, n_rows, t.
{% set grp = "grp, " if grouped else "" %}
{# Shorter tids first, so that 2 comes before 10 whether they are stored as numbers or as text.
   That would double the time for a large source. #}
{% set by_tid = "tid" if large else "length(" ~ sql.cast("tid", "text") ~ "), tid" %}
WITH sized AS (
    SELECT {{ grp }}tid, {{ sql.cast("-count(*)", "int") }} AS minus_rows
    FROM {{ source }} AS source
    WHERE tid IS NOT NULL
    GROUP BY {{ grp }}tid
)
SELECT tid, {{ "grp" if grouped else "'' AS grp" }}, {{ sql.cast("-minus_rows", "bigint") }} AS n_rows, {{ sql.cast("t + %d" % first if first else "t", "basket") }} AS t
FROM ({{ sql.numbered("sized", "t", grp ~ "minus_rows", by_tid) }}) AS b

-- name: rows
-- The source as integers.
-- In: source(tid, item[, grp]), names, baskets, grouped, few (whether `names` has only a few of the items). Out: t, i.
{% set spelt %}(SELECT i, grp, {{ sql.unnest("spellings") }} AS item FROM {{ names }}){% endset %}
{% if few %}
SELECT b.t, s.i
FROM (
    SELECT s.tid, n.i, n.grp
    FROM {{ source }} AS s JOIN {{ spelt }} AS n ON n.item = s.item{{ " AND n.grp = s.grp" if grouped }}
    {{ sql.fence() }}
) AS s
JOIN {{ baskets }} AS b ON b.tid = s.tid{{ " AND b.grp = s.grp" if grouped }}
{% else %}
SELECT s.t, n.i
FROM (
    {# Joined to the names first, the source is taken for small, and made into the hash table. #}
    SELECT b.t, s.item{{ ", s.grp" if grouped }}
    FROM {{ source }} AS s JOIN {{ baskets }} AS b ON b.tid = s.tid{{ " AND b.grp = s.grp" if grouped }}
    {{ sql.fence() }}
) AS s
JOIN {{ spelt }} AS n ON n.item = s.item{{ " AND n.grp = s.grp" if grouped }}
{% endif %}

-- name: words
-- How full the bitmaps of some items would be.
-- In: names, n_baskets. Out: the most words that their rows can fill.
SELECT sum(least(n_rows, {{ n_baskets // sql.word_bits + 1 }})) FROM {{ names }} AS m

-- name: covers
-- Each item's baskets as a sparse bitmap, a word to a row. Repeated rows set the same bit.
-- In: rows(t, i), n_baskets, first (the basket to start from). Out: id, block, bits.
SELECT i AS id, {{ block_of("t") }} AS block, bit_or({{ bit_of("t") }}) AS bits
FROM {{ rows }} AS r
{{ where_baskets("t", slice, n_baskets, first) }}
GROUP BY i, {{ block_of("t") }}

-- name: earlier_covers
-- The part of the bitmaps that a change to later baskets leaves as it is.
-- In: covers, first (a basket that starts a word). Out: id, block, bits, for the baskets before it.
SELECT id, block, bits FROM {{ covers }} AS c WHERE block < {{ first // sql.word_bits }}

-- name: items
-- Each item's count, and the first word of its bitmap.
-- In: names, baskets, and covers or else lines(t, i). Out: i, grp, name, n, first_word, n_baskets.
SELECT m.i, m.grp, m.name, coalesce(c.n, 0) AS n,
    coalesce(f.bits, {{ sql.no_bits() }}) AS first_word, g.n_baskets
FROM {{ names }} AS m
JOIN (SELECT grp, count(*) AS n_baskets FROM {{ baskets }} AS b GROUP BY grp) AS g ON g.grp = m.grp
{% if covers %}
LEFT JOIN (
    SELECT id, {{ sql.cast("sum(" ~ sql.bit_count("bits") ~ ")", "bigint") }} AS n FROM {{ covers }} AS c GROUP BY id
) AS c ON c.id = m.i
LEFT JOIN (SELECT id, bits FROM {{ covers }} AS c WHERE block = 0) AS f ON f.id = m.i
{% else %}
LEFT JOIN (SELECT i, count(*) AS n FROM {{ lines }} AS l GROUP BY i) AS c ON c.i = m.i
LEFT JOIN (
    SELECT i, bit_or({{ bit_of("t") }}) AS bits FROM {{ lines }} AS l WHERE t < {{ sql.word_bits }} GROUP BY i
) AS f ON f.i = m.i
{% endif %}

-- name: stats
-- The size of the data.
-- In: names, baskets, rows, items. Out: the fields of counting.encode.Stats.
SELECT b.n_baskets, i.n_items, i.n_lines, {{ rows.size if rows.size is not none else "(SELECT count(*) FROM " ~ rows ~ " AS r)" }},
    (SELECT coalesce(sum(n_rows), 0) FROM {{ names }} AS m), b.n_rows, b.n_pairs
FROM (
    SELECT count(*) AS n_baskets, coalesce(sum(n_rows), 0) AS n_rows,
        coalesce(sum({{ sql.div("n_rows * (n_rows - 1)", 2) }}), 0) AS n_pairs
    FROM {{ baskets }} AS b
) AS b
CROSS JOIN (SELECT count(DISTINCT name) AS n_items, coalesce(sum(n), 0) AS n_lines FROM {{ items }} WHERE n > 0) AS i

-- name: occurrences
-- Bitmaps back into rows. Most words of sparse data hold one basket, and so do most 16-bit pieces of the rest.
-- In: covers(id, block, bits). Out: t, i.
{% set start = "block * " ~ sql.word_bits %}
SELECT {{ start }} + {{ sql.bit_count(sql.below("bits")) }} AS t, id AS i
FROM {{ covers }} AS c
WHERE {{ sql.bit_count("bits") }} = 1
UNION ALL
SELECT {{ start }} + skip + place AS t, id AS i
FROM (
    SELECT *, {{ sql.unnest("CASE WHEN (piece & (piece - 1)) = 0 THEN " ~ sql.list(sql.bit_count("piece - 1")) ~ " ELSE " ~ range(16) | list | literal ~ " END") }} AS place
    FROM (
        SELECT id, block, skip, {{ sql.cast(sql.shifted("bits", "skip") ~ " & 65535", "int") }} AS piece
        FROM (
            SELECT *, {{ sql.unnest(range(0, sql.word_bits, 16) | list | literal) }} AS skip
            FROM {{ covers }} AS c
            WHERE {{ sql.bit_count("bits") }} > 1
        ) AS c
    ) AS c
    WHERE piece <> 0
) AS c
WHERE ({{ sql.shifted("piece", "place") }} & 1) = 1

-- name: lengths
-- How long the baskets are.
-- In: baskets, lines(t, i). Out: the shortest, median, mean and longest length, and the empty baskets.
SELECT min(n), percentile_disc(0.5) WITHIN GROUP (ORDER BY n), avg(n), max(n), count(CASE WHEN n = 0 THEN 1 END)
FROM (
    SELECT coalesce(l.n, 0) AS n
    FROM {{ baskets }} AS b LEFT JOIN (SELECT t, count(*) AS n FROM {{ lines }} AS l GROUP BY t) AS l ON l.t = b.t
) AS b

-- name: cleaned
-- The source with clean item names. Repeats stay: they count once, and finding them would double the time.
-- In: source(tid, item), names. Out: tid, item.
SELECT s.tid, n.name AS item
FROM {{ source }} AS s
LEFT JOIN (SELECT name, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n ON n.item = s.item
WHERE s.tid IS NOT NULL

-- name: cleaned_counts
-- Account for the rows of a source that is stored without being encoded.
-- In: source, names. Out: the rows with a tid, and those with an item too.
SELECT (SELECT count(tid) FROM {{ source }} AS s), (SELECT coalesce(sum(n_rows), 0) FROM {{ names }})
