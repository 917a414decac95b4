{# What a change does to the items: their counts, their baskets, and the best sellers' recommendations. #}

-- name: items
-- Each item's count in two data sets, which number their items differently.
-- In: before, after (recounts). Out: name, spelt, n_before, n_after.
SELECT name, min(spelt) AS spelt, {{ sql.cast("sum(n_before)", "bigint") }} AS n_before, {{ sql.cast("sum(n_after)", "bigint") }} AS n_after
FROM (
    SELECT n.name, n.spelt, t.n AS n_before, 0 AS n_after FROM {{ before.totals }} AS t JOIN {{ before.names }} AS n ON n.i = t.i
    UNION ALL
    SELECT n.name, n.spelt, 0, t.n FROM {{ after.totals }} AS t JOIN {{ after.names }} AS n ON n.i = t.i
) AS i
GROUP BY name

-- name: net_lines
-- In: items. Out: the lines before, those gained and those lost, item by item, and the items that are gone.
SELECT coalesce(sum(n_before), 0), coalesce(sum(greatest(n_after - n_before, 0)), 0), coalesce(sum(greatest(n_before - n_after, 0)), 0),
    array_sort(array_agg(CASE WHEN n_after = 0 THEN spelt END) FILTER (WHERE n_after = 0))
FROM {{ items }} AS i

-- name: drift
-- The items whose support moved most.
-- In: items, baskets_before, baskets_after, how_many. Out: spelt, n_before, n_after, support before, support after.
SELECT * FROM (
    SELECT spelt, n_before, n_after, n_before / {{ baskets_before }} AS support_before, n_after / {{ baskets_after }} AS support_after FROM {{ items }} AS i
) AS d
WHERE support_before <> support_after
ORDER BY abs(support_after - support_before) DESC, spelt
LIMIT {{ how_many }}

-- name: company
-- The lines of some items, each with a digest of the other lines of its basket, by which that can be found again.
-- In: lines, names, wanted (names). Out: name, place.
WITH line AS (
    SELECT l.t, n.name, n.wanted
    FROM {{ lines }} AS l
    JOIN (SELECT *, name IN (SELECT {{ sql.unnest(wanted | literal) }}) AS wanted FROM {{ names }} AS n) AS n ON n.i = l.i
)
SELECT l.name, b.place
FROM line AS l
JOIN (SELECT t, bit_xor(CASE WHEN wanted THEN 0 ELSE {{ sql.luck("name") }} END) AS place FROM line GROUP BY t) AS b ON b.t = l.t
WHERE l.wanted

-- name: moved
-- A line has moved where its item left one place and came to another.
-- In: before, after (both name, place). Out: the number of lines.
SELECT coalesce(sum(least(left_a_place, came)), 0)
FROM (
    SELECT sum(greatest(-change, 0)) AS left_a_place, sum(greatest(change, 0)) AS came
    FROM (
        SELECT name, sum(n) AS change
        FROM (SELECT name, place, -1 AS n FROM {{ before }} AS b UNION ALL SELECT name, place, 1 FROM {{ after }} AS a) AS l
        GROUP BY name, place
    ) AS c
    GROUP BY name
) AS i

-- name: sellers
-- In: totals, names, how_many. Out: i, name, n, commonest first.
SELECT t.i, n.name, t.n FROM {{ totals }} AS t JOIN {{ names }} AS n ON n.i = t.i ORDER BY t.n DESC, n.name LIMIT {{ how_many }}

-- name: seller_pairs
-- How many baskets each two best sellers share.
-- In: rows (i, name, n), lines. Out: item, partner (both names), n_both, n_item, n_partner.
WITH seller AS (
    {{ sql.values({"i": "int", "name": "text", "n": "bigint"}, rows) }}
), line AS (
    SELECT t, i FROM {{ lines }} AS l WHERE i IN (SELECT i FROM seller)
), pair AS (
    SELECT a.i AS a, b.i AS b, count(*) AS n_both FROM line AS a JOIN line AS b ON b.t = a.t AND b.i > a.i GROUP BY a.i, b.i
)
SELECT a.name AS item, b.name AS partner, p.n_both, a.n AS n_item, b.n AS n_partner
FROM (SELECT a, b, n_both FROM pair UNION ALL SELECT b, a, n_both FROM pair) AS p
JOIN seller AS a ON a.i = p.a JOIN seller AS b ON b.i = p.b

-- name: best_partners
-- In: ranked (partners of the best sellers). Out: item, its best partner.
SELECT item, min(partner) FROM {{ ranked }} AS r WHERE place = 1 GROUP BY item
