-- The baskets whose exchange was not made. One that only had to wait keeps its partner, since drawing again
-- would favour the partners that are easy to trade with.
-- In: waiting, outcome, attempts. Out: unit, t, attempt.
SELECT * FROM (
    SELECT w.unit, w.t, w.attempt + CASE WHEN bool_and(o.possible) THEN 0 ELSE 1 END AS attempt
    FROM {{ waiting }} AS w JOIN {{ outcome }} AS o ON o.unit = w.unit AND o.t = w.t
    GROUP BY w.unit, w.t, w.attempt
    HAVING NOT bool_or(o.made)
) AS w
WHERE attempt < {{ attempts }}
