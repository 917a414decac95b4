{# The border: the itemsets and rules that removals are likeliest to carry across a threshold. #}
{% from "macros.sql" import reaches %}

-- name: reach
-- How far removals could lower each frequent itemset. It is `exempt` if it holds the items of a secret, so is no
-- loss, and `hidden` if that secret is an item or itemset, so that none of its rules can be left either.
-- In: sides, removable(i, most), secrets(items, hidden). Out: id, items, n, reach, exempt, hidden.
WITH members AS (
    SELECT id, {{ sql.unnest("items") }} AS i FROM {{ sides }} AS s
), reached AS (
    SELECT m.id, sum(c.most) AS reach FROM members AS m JOIN {{ removable }} AS c ON c.i = m.i GROUP BY m.id
), held AS (
    SELECT m.id, s.hidden
    FROM members AS m
    JOIN (SELECT items, hidden, {{ sql.unnest("items") }} AS i FROM {{ secrets }} AS s) AS s ON s.i = m.i
    GROUP BY m.id, s.items, s.hidden
    HAVING count(*) = {{ sql.size("s.items") }}
)
SELECT s.id, s.items, s.n, {{ sql.cast("coalesce(r.reach, 0)", "bigint") }} AS reach,
    e.id IS NOT NULL AS exempt, coalesce(e.hidden, FALSE) AS hidden
FROM {{ sides }} AS s
LEFT JOIN reached AS r ON r.id = s.id
LEFT JOIN (SELECT id, bool_or(hidden) AS hidden FROM held GROUP BY id) AS e ON e.id = s.id

-- name: touched
-- The itemsets up to a size that removals can reach, leaving out those with a secret item or itemset.
-- In: reach, max_size or none. Out: items.
SELECT items FROM {{ reach }} AS r
WHERE reach > 0 AND NOT hidden{{ " AND " ~ sql.size("items") ~ " <= " ~ max_size if max_size }}

-- name: rule_risks
-- Splits whose change would be damage. `risk` is the share of the removals within reach that would carry
-- the confidence across its threshold, so above 1 it cannot cross.
-- In: splits, reach, confidence. Out: whole, x, y, holds, risk.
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

-- name: rules
-- The rules, and the near misses, whose confidence is likeliest to cross its threshold.
-- In: risks, reach, most. Out: items, x, y (lists of ids), n_both, n_x.
SELECT w.items, x_side.items AS x, y_side.items AS y, w.n AS n_both, x_side.n AS n_x
FROM {{ risks }} AS r
JOIN {{ reach }} AS w ON w.id = r.whole
JOIN {{ reach }} AS x_side ON x_side.id = r.x
JOIN {{ reach }} AS y_side ON y_side.id = r.y
WHERE r.risk <= 1
ORDER BY r.risk, w.items, x_side.items
LIMIT {{ most }}

-- name: itemsets
-- The itemsets likeliest to fall below the count, with how many rules would go with each.
-- In: reach, risks or none, floor, most. Out: items, n, n_rules.
SELECT s.items, s.n, {{ "coalesce(r.n_rules, 0)" if risks else 0 }} AS n_rules
FROM {{ reach }} AS s
{% if risks %}
LEFT JOIN (SELECT whole, count(*) AS n_rules FROM {{ risks }} AS r WHERE holds GROUP BY whole) AS r
    ON r.whole = s.id
{% endif %}
WHERE NOT s.exempt AND s.n - s.reach < {{ floor }}
ORDER BY {{ sql.cast("s.n - " ~ floor ~ " + 1", "double") }} / s.reach, s.items
LIMIT {{ most }}
