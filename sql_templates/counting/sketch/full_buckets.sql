-- The buckets that are in enough of a root's baskets. counting/sketch.py explains lanes and chunks.
-- A chunk whose lanes might overflow fills every bucket.
-- In: roots, root_words, occurrences(t, i = root), buckets, signatures, partners, layout.
-- Out: root, bucket, item (NULL if the bucket has several), n (an upper bound).
{% from "macros.sql" import where_slice %}
{% from "counting/pairs/partners.sql" import might_join %}
{% from "counting/sketch/contents.sql" import contents %}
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
