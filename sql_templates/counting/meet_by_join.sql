-- First level, for sparse data: the items that share baskets with each root.
{% if floor.majority %}
-- An item in most of a root's baskets must show in the shortest two thirds, so the longest third is
-- skipped here. n is then an upper bound.
{% endif %}
-- In: roots, occurrences(t, i = root), lists(t, items), universe. Out: root, item, n.
{% from "counting/partners.sql" import may_join %}
{% set skipped = sql.div("r.n * 33", 100) if floor.majority else 0 %}
WITH held AS (
    SELECT o.i AS root, o.t FROM {{ occurrences }} AS o
    WHERE o.i IN (SELECT id FROM {{ roots }}{{ " WHERE id % " ~ slices ~ " = " ~ slice if slices > 1 }})
), searched AS (
{% if floor.majority %}
    SELECT h.root, h.t
    FROM held AS h
    JOIN (SELECT root, percentile_disc(0.33) WITHIN GROUP (ORDER BY t) AS t FROM held GROUP BY root) AS cut
        ON cut.root = h.root
    WHERE h.t >= cut.t
{% else %}
    SELECT root, t FROM held
{% endif %}
), met AS (
    SELECT s.root, {{ sql.unnest("l.items") }} AS item FROM searched AS s JOIN {{ lists }} AS l ON l.t = s.t
), counted AS (
    SELECT m.root, m.item, count(*) AS n
    FROM met AS m
{% if partners == "later" %}
    WHERE m.item > m.root
{% else %}
    JOIN {{ roots }} AS r ON r.id = m.root
    JOIN {{ universe }} AS u ON u.i = m.item
    WHERE {{ may_join(partners) }}
{% endif %}
    GROUP BY m.root, m.item
)
SELECT c.root, c.item, c.n + {{ skipped }} AS n
FROM counted AS c JOIN {{ roots }} AS r ON r.id = c.root
WHERE c.n + {{ skipped }} >= r.need
