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
