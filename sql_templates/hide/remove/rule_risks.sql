-- Splits whose change would be damage. `risk` is the share of the removals within reach that would carry
-- the confidence across its threshold, so above 1 it cannot cross.
-- In: splits, reach, confidence. Out: whole, x, y, holds, risk.
{% from "macros.sql" import reaches %}
{% set share = (confidence | float) | literal %}
SELECT whole, x, y, holds,
    CASE WHEN holds THEN (n_whole - {{ share }} * n_left) / whole_reach
        ELSE ({{ share }} * n_left - n_whole) / nullif({{ share }} * left_reach, 0) END AS risk
FROM (
    SELECT s.whole, s.x, s.y, w.n AS n_whole, x.n AS n_left, w.reach AS whole_reach, x.reach AS left_reach, w.exempt,
        {{ reaches("w.n", "x.n", confidence) }} AS holds
    FROM {{ splits }} AS s
    JOIN {{ reach }} AS w ON w.id = s.whole
    JOIN {{ reach }} AS x ON x.id = s.x
) AS s
WHERE NOT (holds AND exempt)
