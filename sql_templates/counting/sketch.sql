{# Find the items that share many of a root's baskets by counting buckets of items. counting/sketch.py has a worked example. #}
{% from "counting/macros.sql" import might_join %}
{% from "macros.sql" import where_baskets, where_slice, with_ids %}

{# What each bucket or word holds, in the columns that `might_join` reads. #}
{% macro contents(buckets, unit) -%}
(SELECT grp, words, {{ unit }}, count(*) AS n_items, min(i) AS item, min(n) AS fewest, max(n) AS most
    FROM {{ buckets }} GROUP BY grp, words, {{ unit }})
{%- endmacro %}

-- name: buckets
-- Deal the items, rarest first, into buckets that get equally many lines. A common item has one to itself.
-- In: usable, layout, width(words). Out: i, grp, n, bucket, words, and the bucket's word and bit in a signature.
{% set before = sql.cast("sum(n) OVER (PARTITION BY grp ORDER BY n, i ROWS UNBOUNDED PRECEDING) - n", "bigint") %}
{% set total = sql.cast("sum(n) OVER (PARTITION BY grp)", "bigint") %}
SELECT *, {{ sql.cast(sql.div("bucket", layout.word_bits), "int") }} AS word,
    {{ sql.cast(1, "bigint") }} << (bucket % {{ layout.word_bits }}) AS mask
FROM (
    SELECT i, grp, n, {{ sql.cast(sql.div(before ~ " * w.words * " ~ layout.word_bits, total), "int") }} AS bucket, w.words
    FROM {{ usable }} AS u CROSS JOIN {{ width }} AS w
) AS u

-- name: signatures
-- Each basket's signature: the buckets of which it holds an item (`once`), and may hold two or more (`twice`).
-- Two items in a bucket add up to the next bit: 010 + 010 = 100. The xor keeps just the odd ones, so (sum - xor) / 2
-- has a bit for each bucket with two or three. With four, bits run into each other and no longer account for all n
-- items; `twice` then falls back to `once`, which is safe.
-- In: lines(t, i), buckets, n_baskets[, within]. Out: slot (basket and word), once, twice.
{% set halves = sql.shifted("total - odd", 1) %}
SELECT slot, once,
    CASE WHEN n = {{ sql.bit_count("odd") }} + 2 * {{ sql.bit_count(halves) }} THEN {{ halves }} ELSE once END AS twice
FROM (
    SELECT {{ sql.cast("l.t", "bigint") }} * b.words + b.word AS slot,
        bit_or(b.mask) AS once, bit_xor(b.mask) AS odd, {{ sql.try_sum("b.mask") }} AS total, count(*) AS n
    FROM {{ lines }} AS l
    {% if within %}
    SEMI JOIN {{ within }} AS w ON w.t = l.t
    {% endif %}
    JOIN {{ buckets }} AS b ON b.i = l.i
    {{ where_baskets("l.t", slice, n_baskets) }}
    GROUP BY 1
) AS s

-- name: root_words
-- Each root with each word of the signatures that might hold a partner, and how its baskets are cut into chunks.
-- In: roots, buckets, partners, layout, own_items (how many items a root has in each of its baskets).
-- Out: id, root, grp, words, word, own (the buckets of those items), chunks, part (of the need, for each chunk).
{% set places = range(1, own_items + 1) %}
{% set chunks = "(" ~ sql.div("r.n", layout.chunk) ~ " + 1)" %}
{% call with_ids() %}
SELECT r.id AS root, r.grp, b.words, b.word,
    {{ sql.cast(0, "bigint") }}{% for k in places %} | CASE WHEN own{{ k }}.word = b.word THEN own{{ k }}.mask ELSE 0 END{% endfor %} AS own,
    {{ sql.cast(chunks, "int") }} AS chunks, {{ sql.div("r.need + " ~ chunks ~ " - 1", chunks) }} AS part
FROM {{ roots }} AS r
{% for k in places %}
LEFT JOIN {{ buckets }} AS own{{ k }} ON own{{ k }}.i = {{ sql.at("r.items", k) }}
{% endfor %}
JOIN {{ contents(buckets, "word") }} AS b ON b.grp = r.grp
WHERE {{ might_join(partners) }}
{% endcall %}

-- name: full_buckets
-- The buckets that are in enough of a root's baskets. counting/sketch.py explains lanes and chunks.
-- A chunk whose lanes might overflow fills every bucket.
-- In: roots, root_words, occurrences(t, i = root), buckets, signatures, partners, layout.
-- Out: root, bucket, item (NULL if the bucket has several), n (an upper bound).
{% set sums %}

    {% for shift in range(layout.lane_bits) %}
        {{ sql.try_sum(sql.shifted("seen", shift) ~ " & " ~ layout.ones) }}{{ "," if not loop.last }}
    {% endfor %}
{% endset %}
WITH summed AS (
    SELECT id, count(*) AS n, {{ sql.list(sums ~ "    ") }} AS sums
    FROM (
        -- A root fills its own buckets, so there it takes a second item.
        SELECT k.id, o.t % k.chunks AS chunk, s.twice | (s.once & ~k.own) AS seen
        FROM {{ occurrences }} AS o
        JOIN (SELECT * FROM {{ root_words }} {{ where_slice("id", slice) }}) AS k ON k.root = o.i
        JOIN {{ signatures }} AS s ON s.slot = {{ sql.cast("o.t", "bigint") }} * k.words + k.word
    ) AS s
    GROUP BY id, chunk
), flagged AS (
    SELECT *, {{ sql.unnest(range(layout.lanes) | list | literal) }} AS lane
    FROM (
        SELECT k.root, k.grp, k.word, k.chunks, k.part, c.n, c.n >= k.part + {{ layout.flag }} AS overflows,
            {{ sql.numbered_unnest("c.sums", "shift", "total") }}
        FROM summed AS c JOIN {{ root_words }} AS k ON k.id = c.id
    ) AS c
    -- Test all lanes at once: adding 512 - part to a lane sets its top bit, the flag, if it holds `part` or more.
    WHERE CASE WHEN overflows THEN TRUE
        ELSE ((total + ({{ layout.flag }} - part) * {{ layout.ones }}) & {{ layout.flag * layout.ones }}) <> 0 END
), filled AS (
    SELECT root, grp, bucket, {{ sql.cast("sum(n - part + 1) + max((part - 1) * chunks)", "bigint") }} AS n
    FROM (
        SELECT root, grp, chunks, part, word * {{ layout.word_bits }} + lane * {{ layout.lane_bits }} + shift AS bucket,
            CASE WHEN overflows THEN n ELSE {{ sql.shifted("total", "lane * " ~ layout.lane_bits) }} & {{ 2 * layout.flag - 1 }} END AS n
        FROM flagged
    ) AS f
    WHERE n >= part
    GROUP BY root, grp, bucket
)
SELECT f.root, b.bucket, CASE WHEN b.n_items = 1 THEN b.item END AS item, f.n
FROM filled AS f
JOIN {{ roots }} AS r ON r.id = f.root
JOIN {{ contents(buckets, "bucket") }} AS b ON b.bucket = f.bucket AND b.grp = f.grp
WHERE {{ might_join(partners) }}

-- name: item_counts
-- Count the items of each full bucket that has several, in the root's baskets.
-- In: full, occurrences(t, i = root), lines(t, i), buckets, layout, min_count, n_baskets,
-- by_basket (how to slice).
-- Out: root, item, n (repeats add to it).
{% macro slot(t, bucket) %}{{ sql.cast(t, "bigint") }} * {{ layout.most_words * layout.word_bits }} + {{ bucket }}{% endmacro %}
{# Naming both sides stops DuckDB from grouping each before the join, which takes twice as long. #}
{% set n = "count(f.root + l.i)" %}
SELECT f.root, l.i AS item, {{ n }} AS n
FROM (
    SELECT f.root, {{ slot("o.t", "f.bucket") }} AS slot
    FROM {{ occurrences }} AS o JOIN {{ full }} AS f ON f.root = o.i AND f.item IS NULL
    {{ where_baskets("o.t", slice, n_baskets) if by_basket else where_slice("f.root", slice) }}
    {{ sql.fence() }}
) AS f
JOIN (
    SELECT l.i, {{ slot("l.t", "b.bucket") }} AS slot
    FROM {{ lines }} AS l JOIN {{ buckets }} AS b ON b.i = l.i
    {{ where_baskets("l.t", slice, n_baskets) if by_basket }}
    {{ sql.fence() }}
) AS l ON l.slot = f.slot
GROUP BY f.root, l.i
{% if not by_basket %}
HAVING {{ n }} >= {{ min_count }}
{% endif %}

-- name: pairs
-- What the sketch found: the full buckets of one item, and the items counted in the other full buckets.
-- In: full, counts, sliced (whether `counts` comes in slices of the baskets). Out: root, item, n (an upper bound).
SELECT root, item, n FROM {{ full }} AS f WHERE item IS NOT NULL
UNION ALL
{% if sliced %}
SELECT root, item, {{ sql.cast("sum(n)", "bigint") }} AS n FROM {{ counts }} AS o GROUP BY root, item
{% else %}
SELECT root, item, n FROM {{ counts }} AS o
{% endif %}
