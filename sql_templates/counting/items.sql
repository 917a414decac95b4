-- Each item's count.
-- In: names, baskets, covers. Out: i, grp, name, n, head, n_baskets.
SELECT m.i, m.grp, m.name, coalesce(c.n, 0) AS n,
    coalesce(c.head, {{ sql.no_bits() }}) AS head, g.n_baskets
FROM {{ names }} AS m
JOIN (SELECT grp, count(*) AS n_baskets FROM {{ baskets }} AS b GROUP BY grp) AS g ON g.grp = m.grp
LEFT JOIN (
    SELECT id, {{ sql.cast("sum(" ~ sql.bit_count("bits") ~ ")", "bigint") }} AS n,
        max(CASE WHEN block = 0 THEN bits END) AS head
    FROM {{ covers }}
    GROUP BY id
) AS c ON c.id = m.i
