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
