-- Deal the items, rarest first, into buckets that get equally many lines. A common item has one to itself.
-- In: meeting, layout. Out: i, grp, n, bucket, and the bucket's word and bit in a signature.
{% from "counting/partners.sql" import usable %}
{% set before = sql.cast("sum(n) OVER (PARTITION BY grp ORDER BY n, i ROWS UNBOUNDED PRECEDING) - n", "bigint") %}
{% set total = sql.cast("sum(n) OVER (PARTITION BY grp)", "bigint") %}
SELECT i, grp, n, bucket, {{ sql.cast(sql.div("bucket", layout.word_bits), "int") }} AS word,
    {{ sql.cast(1, "bigint") }} << (bucket % {{ layout.word_bits }}) AS mask
FROM (
    SELECT i, grp, n, {{ sql.cast(sql.div(before ~ " * " ~ layout.buckets, total), "int") }} AS bucket
    FROM {{ usable(meeting) }} AS u
) AS u
