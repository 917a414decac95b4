-- The size of the data.
-- In: data. Out: the fields of counting.encode.Stats.
SELECT b.n_baskets, i.n_items, i.n_lines, {{ data.rows.size if data.rows.size is not none else "(SELECT count(*) FROM " ~ data.rows ~ " AS r)" }},
    b.n_rows, b.n_pairs
FROM (
    SELECT count(*) AS n_baskets, coalesce(sum(n_rows), 0) AS n_rows,
        coalesce(sum({{ sql.div("n_rows * (n_rows - 1)", 2) }}), 0) AS n_pairs
    FROM {{ data.baskets }} AS b
) AS b
CROSS JOIN (SELECT count(DISTINCT name) AS n_items, coalesce(sum(n), 0) AS n_lines FROM {{ data.items }} WHERE n > 0) AS i
