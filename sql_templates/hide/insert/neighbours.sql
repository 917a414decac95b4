-- Each donor (place 0) and its nearest neighbours by Jaccard (places 1 to `most`). The baskets tried are the
-- donors of its kind and every so many of the data, as many as `work` joined lines allow.
-- In: pool(kind, t, i, length), rows, items, work, most. Out: kind, place, items.
WITH stride AS (
    SELECT {{ sql.cast("1 + " ~ sql.div("sum(i.n)", work), "bigint") }} AS step
    FROM {{ pool }} AS p
    JOIN {{ items }} AS i ON i.i = p.i
), sampled AS (
    SELECT t, i, count(*) OVER (PARTITION BY t) AS length
    FROM (SELECT DISTINCT t, i FROM {{ rows }} AS r WHERE t % (SELECT step FROM stride) = 0) AS r
), met AS (
{% for others, also in [(pool, "b.kind = a.kind AND b.t % (SELECT step FROM stride) <> 0"), ("sampled", "TRUE")] %}
    {{ "UNION ALL" if not loop.first }}
    SELECT a.kind, a.t, b.t AS other, count(*) / (a.length + b.length) AS alike
    FROM {{ pool }} AS a
    JOIN {{ others }} AS b ON b.i = a.i AND {{ also }}
    GROUP BY a.kind, a.t, a.length, b.t, b.length
{% endfor %}
), cut AS ( -- likeness takes few values, so this spares sorting all the baskets met
    SELECT kind, t, min(alike) AS alike
    FROM (
        SELECT kind, t, alike, sum(count(*)) OVER (PARTITION BY kind, t ORDER BY alike DESC) - count(*) AS nearer
        FROM met
        GROUP BY kind, t, alike
    ) AS m
    WHERE nearer <= {{ most }}
    GROUP BY kind, t
), ranked AS (
    SELECT m.kind, m.t, m.other,
        row_number() OVER (PARTITION BY m.kind, m.t ORDER BY m.alike DESC, abs(m.other - m.t), m.other) AS nearness
    FROM met AS m JOIN cut AS c ON c.kind = m.kind AND c.t = m.t AND m.alike >= c.alike
), nearest AS (
    SELECT kind, t, other, nearness - 1 AS place FROM ranked WHERE nearness <= {{ most + 1 }}
)
SELECT n.kind, n.place, array_sort(array_distinct(array_agg(r.i))) AS items
FROM nearest AS n
JOIN {{ rows }} AS r ON r.t = n.other
GROUP BY n.kind, n.t, n.place
ORDER BY n.kind, n.t, n.place
