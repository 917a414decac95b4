-- Algorithm 2, step 2: a rule breaks after `scd` rows that hold one side and nothing of the other.
-- In: exposed. Out: x, y, present, absent, scd. Shorter rules come first, and a rule's cheaper way.
SELECT * FROM (
    SELECT x, y, x AS present, y AS absent, n_both - (n_x - n_both) AS scd FROM {{ exposed }}
    UNION ALL
    SELECT x, y, y AS present, x AS absent, n_both - (n_y - n_both) AS scd FROM {{ exposed }}
) AS c
ORDER BY {{ sql.size("x") }} + {{ sql.size("y") }}, scd, x, y, present
