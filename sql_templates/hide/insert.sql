{# What the insertion hider needs from the data: the combinations that occur, the rules to spare, and real baskets to copy. #}
{% from "macros.sql" import together %}

-- name: holders
-- The sensitive items of each basket that holds any.
-- In: rows, items. Out: t, items.
SELECT t, array_sort(array_distinct(array_agg(i))) AS items
FROM {{ rows }} AS r
WHERE i IN ({{ items | join(", ") }})
GROUP BY t

-- name: seen
-- The commonest combinations of sensitive items in real baskets, the empty one included.
-- In: holders, n_baskets, most. Out: items, n.
SELECT items, n FROM (
    SELECT items, count(*) AS n FROM {{ holders }} GROUP BY items
    UNION ALL
    SELECT {{ sql.cast(sql.list(), "ints") }} AS items, {{ n_baskets }} - count(*) AS n FROM {{ holders }}
) AS seen
WHERE n > 0
ORDER BY n DESC, {{ sql.size("items") }}, items
LIMIT {{ most }}

-- name: bystanders
-- The mined rules that are no secret, with the smallest id on the left.
-- In: mined, itemsets(items) and rules(x, y): the secrets. Out: x, y, n_both, n_x, n_y, n_baskets.
WITH turned AS (
    SELECT x, y, n_both, n_x, n_y, n_baskets FROM {{ mined }} AS m WHERE {{ sql.at("x", 1) }} < {{ sql.at("y", 1) }}
    UNION ALL
    SELECT y, x, n_both, n_y, n_x, n_baskets FROM {{ mined }} AS m WHERE {{ sql.at("x", 1) }} > {{ sql.at("y", 1) }}
), secret AS (
    SELECT f.x, f.y
    FROM (SELECT x, y, {{ sql.unnest(together("x", "y")) }} AS i FROM turned) AS f
    JOIN {{ itemsets }} AS s ON {{ sql.at("s.items", 1) }} = f.i
    WHERE {{ sql.has_all(together("f.x", "f.y"), "s.items") }}
    UNION ALL
    SELECT x, y FROM {{ rules }} AS r
)
SELECT * FROM turned AS f WHERE NOT EXISTS (SELECT 1 FROM secret AS s WHERE s.x = f.x AND s.y = f.y)

-- name: donors
-- The lines of a random few real baskets of each wanted kind, and of some given baskets.
-- In: holders(t, items), kinds(kind, items, most), strangers(kind, t), rows, salt. Out: kind, t, i, length.
WITH drawn AS (
    SELECT k.kind, h.t, k.most, row_number() OVER (
        PARTITION BY k.kind ORDER BY {{ sql.scramble("concat(h.t, " ~ salt | literal ~ ")") }}, h.t
    ) AS place
    FROM {{ holders }} AS h
    JOIN {{ kinds }} AS k ON k.items = h.items
), lines AS (
    SELECT DISTINCT d.kind, d.t, r.i
    FROM (SELECT kind, t FROM drawn WHERE place <= most UNION ALL SELECT kind, t FROM {{ strangers }}) AS d
    JOIN {{ rows }} AS r ON r.t = d.t
)
SELECT kind, t, i, count(*) OVER (PARTITION BY kind, t) AS length FROM lines

-- name: neighbours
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
