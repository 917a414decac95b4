{# The coherent rules of up to three items that hold one of some items, the *centres*. All such a rule's baskets hold
   the centre, so only those are searched. One side is a single item, and the rule is in most of that item's baskets. #}
{% from "macros.sql" import scd %}

-- name: near
-- The other lines of the baskets that hold a centre.
-- In: lines, centres (items). Out: centre, tid, item.
SELECT c.item AS centre, l.tid, l.item
FROM {{ lines }} AS l
JOIN (SELECT tid, item FROM {{ lines }} AS l WHERE item IN (SELECT {{ sql.unnest(centres | literal) }})) AS c ON c.tid = l.tid
WHERE l.item <> c.item

-- name: partners
-- A partner `leads` if it is in most of the centre's baskets, and `follows` if the centre is in most of its own.
-- In: near, totals. Out: centre, item, n_both, n_centre, n_item, leads, follows.
SELECT p.*, c.n AS n_centre, i.n AS n_item, 2 * p.n_both > c.n AS leads, 2 * p.n_both > i.n AS follows
FROM (SELECT centre, item, count(*) AS n_both FROM {{ near }} AS n GROUP BY centre, item HAVING count(*) >= 2) AS p
JOIN {{ totals }} AS c ON c.item = p.centre
JOIN {{ totals }} AS i ON i.item = p.item

-- name: work
-- About how many joined rows the rules of three items would take.
-- In: near, partners. Out: the number.
SELECT coalesce(sum(n * n_special), 0)
FROM (
    SELECT count(*) AS n, count(CASE WHEN p.leads OR p.follows THEN 1 END) AS n_special
    FROM {{ near }} AS n JOIN {{ partners }} AS p ON p.centre = n.centre AND p.item = n.item
    GROUP BY n.centre, n.tid
) AS b

-- name: rules
-- In: near, partners, lines, names, n_baskets, triples (whether to look for them). Out: x, y (names), n_both.
WITH rule AS (
    SELECT centre AS x1, centre AS x2, item AS y, n_both, n_centre AS n_x, n_item AS n_y FROM {{ partners }} AS p
{% if triples %}
    UNION ALL
    SELECT * FROM (
        WITH line AS (
            SELECT n.tid, p.* FROM {{ near }} AS n JOIN {{ partners }} AS p ON p.centre = n.centre AND p.item = n.item
        ), leading_pair AS (
            SELECT a.centre, a.item AS x1, b.item AS x2, count(*) AS n_both, a.n_centre
            FROM line AS a JOIN line AS b ON b.centre = a.centre AND b.tid = a.tid AND b.item > a.item
            WHERE a.leads AND b.leads
            GROUP BY a.centre, a.item, b.item, a.n_centre
            HAVING 2 * count(*) > a.n_centre
        ), leading_line AS (
            SELECT tid, item FROM {{ lines }} AS l WHERE item IN (SELECT x1 FROM leading_pair UNION SELECT x2 FROM leading_pair)
        )
        SELECT x.centre, x.item, y.item AS y, count(*) AS n_both, x.n_both AS n_x, y.n_item AS n_y
        FROM line AS y JOIN line AS x ON x.centre = y.centre AND x.tid = y.tid AND x.item <> y.item
        WHERE y.follows AND x.n_both < 2 * y.n_both AND 2 * x.n_both > y.n_item
        GROUP BY x.centre, x.item, y.item, x.n_both, y.n_item
        UNION ALL
        SELECT p.x1, p.x2, p.centre, p.n_both, c.n, p.n_centre
        FROM leading_pair AS p
        JOIN (
            SELECT a.item AS x1, b.item AS x2, count(*) AS n
            FROM leading_line AS a JOIN leading_line AS b ON b.tid = a.tid AND b.item > a.item
            GROUP BY a.item, b.item
        ) AS c ON c.x1 = p.x1 AND c.x2 = p.x2
    ) AS t
{% endif %}
)
SELECT array_distinct({{ sql.list("x1.spelt", "x2.spelt") }}) AS x, {{ sql.list("y.spelt") }} AS y, r.n_both
FROM rule AS r JOIN {{ names }} AS x1 ON x1.item = r.x1 JOIN {{ names }} AS x2 ON x2.item = r.x2 JOIN {{ names }} AS y ON y.item = r.y
WHERE r.n_both >= 2 AND {{ scd("r.n_both", "r.n_x", "r.n_y", n_baskets) }} > 0
