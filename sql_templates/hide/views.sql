{# Give an insertion or removal hider one view of a release as a table of its own, and take its changes back. #}

-- name: named
-- A recount's baskets by name, to be encoded afresh for a hider. An empty basket keeps one row.
-- In: baskets(tid), lines(tid, item), names(item, name). Out: tid, item.
SELECT b.tid, n.name AS item
FROM {{ baskets }} AS b LEFT JOIN {{ lines }} AS l ON l.tid = b.tid LEFT JOIN {{ names }} AS n ON n.item = l.item

-- name: frozen
-- The baskets of a view that have gone out: those of this release that did, and all of earlier releases.
-- In: baskets(t, tid) of the view, frozen(t). Out: t.
SELECT t FROM {{ baskets }} AS b WHERE tid < 0 OR tid IN (SELECT t FROM {{ frozen }} AS f)

-- name: translated
-- A hider's lines on a view, as lines of this release. An added category becomes its commonest item, and a
-- removed one becomes all its items that the basket holds.
-- In: changed(t, i), view_baskets(t, tid), view_names(i, name), names(item, name), shift (of new baskets' numbers)
--     [, members][, held(tid, item): given for removals]. Out: t, i.
WITH line AS (
    SELECT coalesce(b.tid, c.t - {{ shift }}) AS t, n.name
    FROM {{ changed }} AS c LEFT JOIN {{ view_baskets }} AS b ON b.t = c.t JOIN {{ view_names }} AS n ON n.i = c.i
)
SELECT {{ sql.cast("l.t", "basket") }} AS t, n.item AS i FROM line AS l JOIN {{ names }} AS n ON n.name = l.name
{% if members %}
UNION
SELECT {{ sql.cast("l.t", "basket") }}, {{ "n.item" if held else "max(n.item)" }}
FROM line AS l JOIN {{ members }} AS m ON m.category = l.name JOIN {{ names }} AS n ON n.name = m.name
{% if held %}
JOIN {{ held }} AS h ON h.tid = l.t AND h.item = n.item
{% else %}
GROUP BY l.t, l.name
{% endif %}
{% endif %}
