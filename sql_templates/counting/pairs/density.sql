-- The work of the first level, from the counts of single items. A sketch gets enough words for a bucket that
-- fills by chance to stay well under the need, in baskets as long as a root's typically are. That is above the mean,
-- and more so the more items a root has.
-- In: roots, usable, baskets, layout, size (of a root). Out: the fields of counting.first_level.Density.
{% set words = "round(" ~ layout.headroom ~ " * u.length * b.bias / r.share / " ~ layout.word_bits ~ ")" %}
SELECT r.n_roots * u.n_items AS pairs, {{ sql.cast("r.n_roots", "double") }} * u.n_items * r.n_blocks AS blocks, r.n AS n_rows,
    r.n * u.length * b.bias AS cooccurrences, r.share, {{ sql.cast("greatest(1, least(" ~ layout.most_words ~ ", " ~ words ~ "))", "int") }} AS words
FROM (
    SELECT count(*) AS n_roots, sum(n) AS n, avg(least(n, n_baskets / {{ sql.word_bits }} + 1)) AS n_blocks,
        exp(sum(n * ln(need / n)) / sum(n)) AS share
    FROM {{ roots }}
) AS r
CROSS JOIN (
    SELECT count(*) AS n_items, sum(n / n_baskets) / count(DISTINCT grp) AS length FROM {{ usable }} AS u
) AS u
CROSS JOIN (
    SELECT avg(power(n_rows, {{ size + 1 }})) / nullif(avg(power(n_rows, {{ size }})) * avg(n_rows), 0) AS bias FROM {{ baskets }} AS b
) AS b
