{# The coherent rules of up to three items that hold one of some items, the *centres*. All such a rule's baskets hold
   the centre, so only those are searched. One side is a single item, and the rule is in most of that item's baskets. #}
{% from "macros.sql" import scd %}

-- name: near
-- The other lines of the baskets that hold a centre.
-- In: lines, centres (items). Out: centre, t, i.
SELECT c.i AS centre, l.t, l.i
FROM {{ lines }} AS l
JOIN (SELECT t, i FROM {{ lines }} AS l WHERE i IN (SELECT {{ sql.unnest(centres | literal) }})) AS c ON c.t = l.t
WHERE l.i <> c.i

-- name: partners
-- A partner `leads` if it is in most of the centre's baskets, and `follows` if the centre is in most of its own.
-- In: near, totals. Out: centre, i, n_both, n_centre, n_item, leads, follows.
SELECT p.*, c.n AS n_centre, o.n AS n_item, 2 * p.n_both > c.n AS leads, 2 * p.n_both > o.n AS follows
FROM (SELECT centre, i, count(*) AS n_both FROM {{ near }} AS n GROUP BY centre, i HAVING count(*) >= 2) AS p
JOIN {{ totals }} AS c ON c.i = p.centre
JOIN {{ totals }} AS o ON o.i = p.i

-- name: work
-- About how many joined rows the rules of three items would take.
-- In: near, partners. Out: the number.
SELECT coalesce(sum(n * n_special), 0)
FROM (
    SELECT count(*) AS n, count(CASE WHEN p.leads OR p.follows THEN 1 END) AS n_special
    FROM {{ near }} AS n JOIN {{ partners }} AS p ON p.centre = n.centre AND p.i = n.i
    GROUP BY n.centre, n.t
) AS b

-- name: rules
-- In: near, partners, lines, names, n_baskets, triples (whether to look for them). Out: x, y (names), n_both.
WITH rule AS (
    SELECT centre AS x1, centre AS x2, i AS y, n_both, n_centre AS n_x, n_item AS n_y FROM {{ partners }} AS p
{% if triples %}
    UNION ALL
    SELECT * FROM (
        WITH line AS (
            SELECT n.t, p.* FROM {{ near }} AS n JOIN {{ partners }} AS p ON p.centre = n.centre AND p.i = n.i
        ), leading_pair AS (
            SELECT a.centre, a.i AS x1, b.i AS x2, count(*) AS n_both, a.n_centre
            FROM line AS a JOIN line AS b ON b.centre = a.centre AND b.t = a.t AND b.i > a.i
            WHERE a.leads AND b.leads
            GROUP BY a.centre, a.i, b.i, a.n_centre
            HAVING 2 * count(*) > a.n_centre
        ), leading_line AS (
            SELECT t, i FROM {{ lines }} AS l WHERE i IN (SELECT x1 FROM leading_pair UNION SELECT x2 FROM leading_pair)
        )
        SELECT x.centre, x.i, y.i AS y, count(*) AS n_both, x.n_both AS n_x, y.n_item AS n_y
        FROM line AS y JOIN line AS x ON x.centre = y.centre AND x.t = y.t AND x.i <> y.i
        WHERE y.follows AND x.n_both < 2 * y.n_both AND 2 * x.n_both > y.n_item
        GROUP BY x.centre, x.i, y.i, x.n_both, y.n_item
        UNION ALL
        SELECT p.x1, p.x2, p.centre, p.n_both, c.n, p.n_centre
        FROM leading_pair AS p
        JOIN (
            SELECT a.i AS x1, b.i AS x2, count(*) AS n
            FROM leading_line AS a JOIN leading_line AS b ON b.t = a.t AND b.i > a.i
            GROUP BY a.i, b.i
        ) AS c ON c.x1 = p.x1 AND c.x2 = p.x2
    ) AS t
{% endif %}
)
SELECT array_distinct({{ sql.list("x1.spelt", "x2.spelt") }}) AS x, {{ sql.list("y.spelt") }} AS y, r.n_both
FROM rule AS r JOIN {{ names }} AS x1 ON x1.i = r.x1 JOIN {{ names }} AS x2 ON x2.i = r.x2 JOIN {{ names }} AS y ON y.i = r.y
WHERE r.n_both >= 2 AND {{ scd("r.n_both", "r.n_x", "r.n_y", n_baskets) }} > 0
