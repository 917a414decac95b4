-- Whether each change is beyond chance: Fisher's test, doubled to look both ways, with Bonferroni's correction.
-- Where only two groups are set against each other, their two rows are one test.
-- In: comparisons, p_values(a, b, c, d, log_p), alpha, mutual (each group is in the others' baseline).
-- Out: place, grp, baseline_confidence, change, change_p_value, beyond_chance.
WITH tests AS (
    SELECT sum({{ "CASE WHEN n = 2 THEN 1 ELSE n END" if mutual else "n" }}) AS n_tests
    FROM (SELECT count(*) AS n FROM {{ comparisons }} AS r GROUP BY place) AS r
)
SELECT r.place, r.grp, r.baseline_confidence, r.change, least(1, 2 * exp(p.log_p)) AS change_p_value,
    2 * exp(p.log_p) * t.n_tests <= {{ alpha | literal }} AS beyond_chance
FROM {{ comparisons }} AS r
JOIN {{ p_values }} AS p ON p.a = r.a AND p.b = r.b AND p.c = r.c AND p.d = r.d
CROSS JOIN tests AS t
