-- Count the items of each full bucket that has several, in the root's baskets.
-- In: full, occurrences(t, i = root), lines(t, i), buckets, layout, min_count, n_baskets,
-- by_basket (how to slice).
-- Out: root, item, n (repeats add to it).
{% from "macros.sql" import where_baskets, where_slice %}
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
