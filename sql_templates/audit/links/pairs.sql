-- The pairs to test: those that a secret names (`own`), and the others it covers that share two baskets or more.
-- In: terms, subjects, names, totals, joint_counts. Out: secret, grp, a, b, own, n_both, n_a, n_b.
WITH pair AS (
    SELECT t.secret, n.grp, a.item AS a, b.item AS b, TRUE AS own
    FROM {{ terms }} AS t
    JOIN {{ names }} AS a ON a.name = t.a JOIN {{ names }} AS b ON b.name = t.b JOIN {{ totals }} AS n ON n.item = a.item
    UNION ALL
    SELECT t.secret, j.grp, j.a, j.b, FALSE
    FROM {{ terms }} AS t
    JOIN {{ subjects }} AS a ON a.term = t.a
    JOIN {{ joint_counts }} AS j ON j.a = a.item
    JOIN {{ subjects }} AS b ON b.term = t.b AND b.item = j.b
    WHERE t.checked AND j.n_both >= 2
    UNION ALL
    SELECT t.secret, j.grp, j.a, j.b, FALSE
    FROM {{ terms }} AS t
    JOIN {{ subjects }} AS a ON a.term = t.a
    JOIN {{ joint_counts }} AS j ON j.a = a.item
    WHERE t.b IS NULL AND j.n_both >= 2
        -- Categories have negative numbers. The items of one go together, and with it, by definition.
        AND (j.b >= 0 OR j.a < 0) AND NOT EXISTS (SELECT 1 FROM {{ subjects }} AS s WHERE s.term = t.a AND s.item = j.b)
)
SELECT p.secret, p.grp, p.a, p.b, p.own, coalesce(j.n_both, 0) AS n_both, a.n AS n_a, b.n AS n_b
FROM (SELECT secret, grp, a, b, bool_or(own) AS own FROM pair GROUP BY secret, grp, a, b) AS p
JOIN {{ totals }} AS a ON a.item = p.a AND a.grp = p.grp
JOIN {{ totals }} AS b ON b.item = p.b AND b.grp = p.grp
LEFT JOIN {{ joint_counts }} AS j ON j.a = p.a AND j.b = p.b AND j.grp = p.grp
