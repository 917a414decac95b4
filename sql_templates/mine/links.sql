{# Every pair that is linked, or apart, by both banded figures of chance.sql.

   The figure for an item bands each basket by its lines other than that item. So a basket that holds the item falls
   from the `band` of its whole length to the one `below`, which is the same band unless the length is at a band's
   lower *edge*. The baskets with one band and one below are a *class*. All that a figure needs is therefore known from
   each item alone, but for the shared baskets at an edge, which *shift* the other item's count down a band. #}
{% from "chance.sql" import band, expectation, with_p_values %}
{% from "macros.sql" import bit_of, block_of, where_slice %}

-- name: n_pairs
-- How many pairs share the false alarms: all that the items of two baskets or more could form.
-- In: items[, containing]. Out: the count.
WITH usable AS (SELECT i, count(*) OVER (PARTITION BY grp) AS n_items FROM {{ items }} AS i WHERE n >= 2)
{% if containing %}
SELECT coalesce(sum(CASE WHEN {{ sql.size("w.items") }} = 1 THEN u.n_items - 1 ELSE 1 END), 0)
FROM {{ containing }} AS w JOIN usable AS u ON u.i = {{ sql.at("w.items", 1) }}
{% else %}
SELECT coalesce(sum(n_items - 1), 0) / 2 FROM usable
{% endif %}

-- name: common
-- The items with enough baskets to be in a pair that passes.
-- In: items, least. Out: the columns of items.
SELECT * FROM {{ items }} AS i WHERE n >= {{ least }}

-- name: lengths
-- Each basket's class. An empty basket adds nothing to any figure, and has none.
-- In: lines(t, i). Out: t, band, below.
SELECT t, {{ band("count(*)") }} AS band, {{ band("count(*) - 1") }} AS below FROM {{ lines }} AS l GROUP BY t

-- name: classes
-- The size of each class.
-- In: lengths, baskets. Out: grp, band, below, n.
SELECT b.grp, l.band, l.below, count(*) AS n
FROM {{ lengths }} AS l JOIN {{ baskets }} AS b ON b.t = l.t
GROUP BY b.grp, l.band, l.below

-- name: held
-- Each item's baskets in each class.
-- In: lines, lengths. Out: i, band, below, n.
SELECT l.i, b.band, b.below, count(*) AS n
FROM {{ lines }} AS l JOIN {{ lengths }} AS b ON b.t = l.t
GROUP BY l.i, b.band, b.below

-- name: strata
-- Each item in each band. Of the band's baskets by whole length, n_whole hold it. By their other lines, n_held of
-- n_baskets do. It is `dense` there if it may be in over a third of them, however a shift falls.
-- In: held, classes, items. Out: i, band, n_whole, n_held, n_baskets, dense.
SELECT h.i, h.band, h.n_whole, h.n_held, coalesce(z.n, 0) - h.n_whole + h.n_held AS n_baskets,
    3 * (h.n_whole + h.n_fallen) > coalesce(z.n, 0) AS dense
FROM (
    SELECT i, band, {% for name in ["n_whole", "n_held", "n_fallen"] %}{{ sql.cast("sum(" ~ name ~ ")", "double") }} AS {{ name }}{{ ", " if not loop.last }}{% endfor %}

    FROM (
        SELECT i, band, n AS n_whole, 0 AS n_held, 0 AS n_fallen FROM {{ held }} AS h
        UNION ALL
        SELECT i, below, 0, n, CASE WHEN below < band THEN n ELSE 0 END FROM {{ held }} AS h WHERE below >= 0
    ) AS h
    GROUP BY i, band
) AS h
JOIN {{ items }} AS i ON i.i = h.i
LEFT JOIN (
    SELECT grp, band, {{ sql.cast("sum(n)", "double") }} AS n FROM {{ classes }} AS c GROUP BY grp, band
) AS z ON z.grp = i.grp AND z.band = h.band

-- name: involved
-- The items of some pairs.
-- In: items, pairs(x, y). Out: the columns of items.
SELECT * FROM {{ items }} AS i WHERE i IN (SELECT x FROM {{ pairs }} AS p UNION SELECT y FROM {{ pairs }} AS p)

-- name: lines
-- The lines of some items.
-- In: lines(t, i), items. Out: t, i.
SELECT t, i FROM {{ lines }} AS l WHERE i IN (SELECT i FROM {{ items }} AS i)

-- name: edges
-- The baskets at each band's lower edge, as bitmaps.
-- In: lengths. Out: block, band, below, bits.
SELECT {{ block_of("t") }} AS block, band, below, bit_or({{ bit_of("t") }}) AS bits
FROM {{ lengths }} AS l
WHERE below < band AND below >= 0
GROUP BY {{ block_of("t") }}, band, below

-- name: edge_covers
-- The baskets of the pairs' rarer items that are at an edge.
-- In: covers, edges, pairs. Out: id, block, bits.
SELECT c.id, c.block, c.bits & e.bits AS bits
FROM {{ covers }} AS c
JOIN (SELECT block, bit_or(bits) AS bits FROM {{ edges }} AS e GROUP BY block) AS e ON e.block = c.block
WHERE c.id IN (SELECT x FROM {{ pairs }} AS p) AND (c.bits & e.bits) <> 0

-- name: slice
-- As many of the pairs as one aggregation can take.
-- In: pairs, slice. Out: id, x, y, n_both.
SELECT * FROM {{ pairs }} AS p {{ where_slice("id", slice) }}

-- name: shifts
-- What each pair's shared baskets add to a band, or take from it, by falling below their edge.
-- In: shared(id, block, bits), edges. Out: id, band, n.
WITH fallen AS (
    SELECT s.id, e.band, e.below, {{ sql.cast("sum(" ~ sql.bit_count("s.bits & e.bits") ~ ")", "int") }} AS n
    FROM {{ shared }} AS s LEFT JOIN {{ edges }} AS e ON e.block = s.block
    GROUP BY s.id, e.band, e.below
)
SELECT id, band, {{ sql.cast("sum(n)", "double") }} AS n
FROM (SELECT id, band, -n AS n FROM fallen UNION ALL SELECT id, below, n FROM fallen) AS f
WHERE n <> 0
GROUP BY id, band

-- name: tested
-- The test, once with the bands of each item. A band without that item adds nothing to a figure.
-- In: pairs, strata, shifts, apart, threshold, least (chance). Out: x, y, n_both, chance (the less striking figure), holds.
{% set figures %}(
    SELECT p.x, p.y, p.n_both, f.chance, f.forced, f.free
    FROM {{ pairs }} AS p
    JOIN (
    {% for own, other in [("x", "y"), ("y", "x")] %}
        {{ "UNION ALL" if not loop.first }}
        SELECT id, {{ expectation("n_own", "n_other", "n") }}
        FROM (
            SELECT p.id, coalesce(a.n_held, 0) AS n_own, coalesce(b.n_whole, 0) + coalesce(s.n, 0) AS n_other, coalesce(a.n_baskets, 1) AS n
            FROM {{ pairs }} AS p
            LEFT JOIN (SELECT * FROM {{ strata }} AS s WHERE n_held > 0) AS a ON a.i = p.{{ own }}
            LEFT JOIN {{ strata }} AS b ON b.i = p.{{ other }} AND b.band = a.band
            LEFT JOIN {{ shifts }} AS s ON s.id = p.id AND s.band = a.band
        ) AS s
        GROUP BY id
    {% endfor %}
    ) AS f ON f.id = p.id
){% endset %}
SELECT x, y, n_both, {{ "min" if apart else "max" }}(chance) AS chance,
    {{ "min(chance) >= %d AND max(p_below)" % least if apart else "max(p_above)" }} <= {{ threshold | literal }} AS holds
FROM ({{ with_p_values(figures) }}) AS p
GROUP BY x, y, n_both

-- name: found
-- The pairs that pass. Hiding one moves its left item in every group.
-- In: tested, items, names. Out: x (the rarer), y, n_both, chance, n_lines.
WITH passed AS (
    SELECT CASE WHEN x.n < y.n OR x.n = y.n AND x.name < y.name THEN t.x ELSE t.y END AS x, t.x + t.y AS total, t.n_both, t.chance
    FROM {{ tested }} AS t JOIN {{ items }} AS x ON x.i = t.x JOIN {{ items }} AS y ON y.i = t.y
    WHERE t.holds
)
SELECT p.x, p.total - p.x AS y, p.n_both, p.chance, m.n_lines
FROM passed AS p
JOIN (SELECT i, {{ sql.cast("sum(n_rows) OVER (PARTITION BY name)", "bigint") }} AS n_lines FROM {{ names }} AS m) AS m ON m.i = p.x

-- name: sides
-- The items of those pairs.
-- In: items (as itemsets), splits. Out: id, items, n, grp, n_baskets.
SELECT * FROM {{ items }} AS i WHERE id IN (SELECT x FROM {{ splits }} AS s UNION SELECT y FROM {{ splits }} AS s)
