-- Each item's count, and the first word of its bitmap.
-- In: names, baskets, covers. Out: i, grp, name, n, first_word, n_baskets.
SELECT m.i, m.grp, m.name, coalesce(c.n, 0) AS n,
    coalesce(c.first_word, {{ sql.no_bits() }}) AS first_word, g.n_baskets
FROM {{ names }} AS m
JOIN (SELECT grp, count(*) AS n_baskets FROM {{ baskets }} AS b GROUP BY grp) AS g ON g.grp = m.grp
LEFT JOIN (
    SELECT id, {{ sql.cast("sum(" ~ sql.bit_count("bits") ~ ")", "bigint") }} AS n,
        max(CASE WHEN block = 0 THEN bits END) AS first_word
    FROM {{ covers }}
    GROUP BY id
) AS c ON c.id = m.i
