{# Find the items that share many of a root's baskets by counting buckets of items. counting/sketch.py has a worked example. #}
{% from "counting/macros.sql" import bucket_share, might_join %}
{% from "macros.sql" import where_slice, with_ids %}

{# What each bucket or word holds, in the columns that `might_join` reads. #}
{% macro contents(buckets, unit) -%}
(SELECT grp, {{ unit }}, count(*) AS n_items, min(i) AS item, min(n) AS fewest, max(n) AS most
    FROM {{ buckets }} GROUP BY grp, {{ unit }})
{%- endmacro %}

{# A basket and a word of its signature as one key. Where the keys are dense, DuckDB indexes an array instead of hashing. #}
{% macro signature_slot(t, unit, n_baskets) -%}
{{ sql.cast(unit ~ ".word", "bigint") }} * {{ n_baskets or 2 ** 40 }} + {{ t }}
{%- endmacro %}

-- name: width
-- The size of a sketch, as the step density gave it.
-- In: words, scale. Out: the same.
SELECT {{ words }} AS words, {{ scale | literal }} AS scale

-- name: buckets
-- Deal the items into buckets, commonest first and from the last bucket down. An item that takes a whole bucket has
-- it to itself, if that leaves the others half of the room that they ask for. Those share the rest evenly.
-- In: usable, layout, width(words, scale), by_rank. Out: i, grp, n, bucket, and the bucket's word and bit in a signature.
WITH asked AS (
    SELECT *, sum(part) OVER (PARTITION BY grp) AS all_parts, sum(floor(part)) OVER (PARTITION BY grp) AS whole
    FROM (
        SELECT i, grp, n, w.words * {{ layout.word_bits }} AS n_buckets, {{ bucket_share("w.scale", by_rank) }} AS part
        FROM {{ usable }} AS u CROSS JOIN {{ width }} AS w
    ) AS u
), given AS (
    SELECT i, grp, n, n_buckets,
        CASE WHEN all_parts + whole > 2 * n_buckets THEN part * n_buckets / all_parts
            WHEN part = 1 THEN 1
            ELSE part * (n_buckets - whole) / (all_parts - whole) END AS room
    FROM asked
), dealt AS (
    SELECT i, grp, n, n_buckets,
        floor(sum(room) OVER (PARTITION BY grp ORDER BY n DESC, i DESC ROWS UNBOUNDED PRECEDING) - room / 2) AS before
    FROM given
)
SELECT *, {{ sql.cast(sql.div("bucket", layout.word_bits), "int") }} AS word,
    {{ sql.cast(1, "bigint") }} << (bucket % {{ layout.word_bits }}) AS mask
FROM (SELECT i, grp, n, {{ sql.cast("greatest(0, n_buckets - 1 - before)", "int") }} AS bucket FROM dealt) AS u

-- name: signatures
-- Each basket's signature: the buckets of which it holds an item (`once`), and may hold two or more (`twice`).
-- Two items in a bucket add up to the next bit: 010 + 010 = 100. The xor keeps just the odd ones, so (sum - xor) / 2
-- has a bit for each bucket with two or three. With four, bits run into each other and no longer account for all n
-- items; `twice` then falls back to `once`, which is safe.
-- In: rows(t, i), buckets, n_baskets[, within]. Out: slot (basket and word), t, once, twice.
{% set halves = sql.shifted("total - odd", 1) %}
SELECT slot, {{ sql.cast("slot % " ~ (n_baskets or 2 ** 40), "basket") }} AS t, once,
    CASE WHEN n = {{ sql.bit_count("odd") }} + 2 * {{ sql.bit_count(halves) }} THEN {{ halves }} ELSE once END AS twice
FROM (
    SELECT {{ signature_slot("l.t", "b", n_baskets) }} AS slot,
        bit_or(b.mask) AS once, bit_xor(b.mask) AS odd, {{ sql.try_sum("b.mask") }} AS total, count(*) AS n
    FROM {{ rows }} AS l
    {% if within %}
    SEMI JOIN {{ within }} AS w ON w.t = l.t
    {% endif %}
    JOIN {{ buckets }} AS b ON b.i = l.i
    GROUP BY 1
) AS s

-- name: root_words
-- Each root with each word of the signatures that might hold a partner, and how its baskets are cut into chunks.
-- In: roots, buckets, partners, layout, own_items (how many items a root has in each of its baskets).
-- Out: id, root, grp, word, own (the buckets of those items), chunks, need.
{% set places = range(1, own_items + 1) %}
{% set chunks = "(" ~ sql.div("r.n", layout.chunk) ~ " + 1)" %}
{% call with_ids() %}
SELECT r.id AS root, r.grp, b.word,
    {{ sql.cast(0, "bigint") }}{% for k in places %} | CASE WHEN own{{ k }}.word = b.word THEN own{{ k }}.mask ELSE 0 END{% endfor %} AS own,
    {{ sql.cast(chunks, "int") }} AS chunks, r.need
FROM {{ roots }} AS r
{% for k in places %}
LEFT JOIN {{ buckets }} AS own{{ k }} ON own{{ k }}.i = {{ sql.at("r.items", k) }}
{% endfor %}
JOIN {{ contents(buckets, "word") }} AS b ON b.grp = r.grp
WHERE {{ might_join(partners) }}
{% endcall %}

-- name: sums
-- Add up the signatures of each root's baskets. counting/sketch.py explains lanes and chunks.
-- In: root_words, occurrences(t, i = root), signatures, layout, n_baskets, slice (of the root words), word (one, or none
-- for all). Out: id, chunk, n, sum0, sum1, ...
{% set some_words = root_words if word is none else "(SELECT * FROM %s WHERE word = %d)" % (root_words, word) %}
{% set some_signatures = signatures if word is none
    else "(SELECT * FROM %s WHERE slot >= %d AND slot < %d)" % (signatures, word * n_baskets, (word + 1) * n_baskets) %}
SELECT id, chunk, count(*) AS n
{% for shift in range(layout.lane_bits) %}
    , {{ sql.try_sum(sql.shifted("seen", shift) ~ " & " ~ layout.ones) }} AS sum{{ shift }}
{% endfor %}
FROM (
    -- A root fills its own buckets, so there it takes a second item.
    SELECT k.id, o.t % k.chunks AS chunk, s.twice | (s.once & ~k.own) AS seen
    FROM {{ occurrences }} AS o
    JOIN (SELECT * FROM {{ some_words }} AS k {{ where_slice("id", slice) }}) AS k ON k.root = o.i
    JOIN {{ some_signatures }} AS s ON {{ "s.slot = " ~ signature_slot("o.t", "k", n_baskets) if word is none else "s.t = o.t" }}
) AS s
GROUP BY id, chunk

-- name: all_sums
-- Add up the sums of the slices of the baskets.
-- In: sums, layout. Out: the same columns.
SELECT id, chunk, {{ sql.cast("sum(n)", "bigint") }} AS n{% for name in layout.sums %}, {{ sql.try_sum(name) }} AS {{ name }}{% endfor %}

FROM {{ sums }} AS s
GROUP BY id, chunk

-- name: full_buckets
-- The buckets that are in enough of a root's baskets. A chunk whose lanes might overflow counts for every bucket.
-- In: roots, root_words, sums, buckets, partners, layout.
-- Out: root, bucket, item (NULL if the bucket's items are still to be counted), n.
{% macro lane_totals() -%}
{% for lane in range(layout.lanes) %}
    {% set count = sql.shifted("total", lane * layout.lane_bits) ~ " & " ~ (2 * layout.flag - 1) %}

        {{ sql.cast("sum(CASE WHEN overflows THEN n ELSE %s END)" % count, "bigint") }}{{ "," if not loop.last }}
{%- endfor %}
{%- endmacro %}
WITH added AS (
    SELECT root, grp, need, first_bucket, bool_or(overflows) AS overflows, {{ sql.list(lane_totals()) }} AS lanes
    FROM (
        SELECT *, word * {{ layout.word_bits }} + shift AS first_bucket
        FROM (
            SELECT k.root, k.grp, k.word, k.chunks, k.need, c.n, c.n >= {{ 2 * layout.flag }} AS overflows,
                {{ sql.numbered_unnest(sql.list(*layout.sums), "shift", "total") }}
            FROM {{ sums }} AS c JOIN {{ root_words }} AS k ON k.id = c.id
        ) AS c
        -- Test all lanes at once: adding 512 - need to a lane sets its top bit, the flag, if it holds `need` or more.
        WHERE CASE WHEN chunks > 1 THEN TRUE
            ELSE ((total + ({{ layout.flag }} - need) * {{ layout.ones }}) & {{ layout.flag * layout.ones }}) <> 0 END
    ) AS c
    GROUP BY root, grp, need, first_bucket
), filled AS (
    SELECT root, grp, first_bucket + lane * {{ layout.lane_bits }} AS bucket, overflows, n
    FROM (SELECT *, {{ sql.numbered_unnest("lanes", "lane", "n") }} FROM added WHERE {{ sql.most("lanes") }} >= need) AS a
    WHERE n >= need
)
SELECT f.root, b.bucket, CASE WHEN b.n_items = 1 AND NOT f.overflows THEN b.item END AS item, f.n
FROM filled AS f
JOIN {{ roots }} AS r ON r.id = f.root
JOIN {{ contents(buckets, "bucket") }} AS b ON b.bucket = f.bucket AND b.grp = f.grp
-- As a plain comparison, this could be made the join of every root with every bucket.
WHERE CASE WHEN f.n > 0 THEN {{ might_join(partners) }} END

-- name: item_counts
-- Count the items of each full bucket that has several, in the root's baskets.
-- In: full, occurrences(t, i = root), lines(t, i), buckets, layout, least (count), slice (of the roots).
-- Out: root, item, n.
{% macro slot(t, bucket) %}{{ sql.cast(t, "bigint") }} * {{ layout.most_words * layout.word_bits }} + {{ bucket }}{% endmacro %}
{# Naming both sides stops DuckDB from grouping each before the join, which takes twice as long. #}
{% set n = "count(f.root + l.i)" %}
SELECT f.root, l.i AS item, {{ n }} AS n
FROM (
    SELECT f.root, {{ slot("o.t", "f.bucket") }} AS slot
    FROM {{ occurrences }} AS o JOIN {{ full }} AS f ON f.root = o.i AND f.item IS NULL
    {{ where_slice("f.root", slice) }}
    {{ sql.fence() }}
) AS f
JOIN (
    SELECT l.i, {{ slot("l.t", "b.bucket") }} AS slot FROM {{ lines }} AS l JOIN {{ buckets }} AS b ON b.i = l.i
    {{ sql.fence() }}
) AS l ON l.slot = f.slot
GROUP BY f.root, l.i
HAVING {{ n }} >= {{ least }}

-- name: lookups
-- What counting those items takes.
-- In: full, roots. Out: how often a full bucket of several items is looked up in a basket.
SELECT coalesce(sum(r.n), 0) FROM {{ full }} AS f JOIN {{ roots }} AS r ON r.id = f.root WHERE f.item IS NULL

-- name: pairs
-- What the sketch found: the full buckets of one item, and the items counted in the other full buckets.
-- In: full, counts, sliced (whether `counts` comes in slices of the baskets). Out: root, item, n.
SELECT root, item, n FROM {{ full }} AS f WHERE item IS NOT NULL
UNION ALL
{% if sliced %}
SELECT root, item, {{ sql.cast("sum(n)", "bigint") }} AS n FROM {{ counts }} AS o GROUP BY root, item
{% else %}
SELECT root, item, n FROM {{ counts }} AS o
{% endif %}
