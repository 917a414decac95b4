{# Give an insertion or removal hider one view of a release as a table of its own, and take its changes back. #}

-- name: named
-- A recount's baskets by name, to be encoded afresh for a hider. An empty basket keeps one row.
-- In: baskets(t), lines(t, i), names(i, name). Out: tid, item.
SELECT b.t AS tid, n.name AS item
FROM {{ baskets }} AS b LEFT JOIN {{ lines }} AS l ON l.t = b.t LEFT JOIN {{ names }} AS n ON n.i = l.i

-- name: frozen
-- The baskets of a view that have gone out: those of this release that did, and all of earlier releases.
-- In: baskets(t, tid) of the view, frozen(t). Out: t.
SELECT t FROM {{ baskets }} AS b WHERE tid < 0 OR tid IN (SELECT t FROM {{ frozen }} AS f)

-- name: translated
-- A hider's lines on a view, as lines of this release. An added category becomes its commonest item, and a
-- removed one becomes all its items that the basket holds.
-- In: changed(t, i), view_baskets(t, tid), view_names(i, name), names(i, name), shift (of new baskets' numbers)
--     [, members][, held(t, i): given for removals]. Out: t, i.
WITH line AS (
    SELECT coalesce(b.tid, c.t - {{ shift }}) AS t, n.name
    FROM {{ changed }} AS c LEFT JOIN {{ view_baskets }} AS b ON b.t = c.t JOIN {{ view_names }} AS n ON n.i = c.i
)
SELECT {{ sql.cast("l.t", "basket") }} AS t, n.i FROM line AS l JOIN {{ names }} AS n ON n.name = l.name
{% if members %}
UNION
SELECT {{ sql.cast("l.t", "basket") }}, {{ "n.i" if held else "max(n.i)" }}
FROM line AS l JOIN {{ members }} AS m ON m.category = l.name JOIN {{ names }} AS n ON n.name = m.name
{% if held %}
JOIN {{ held }} AS h ON h.t = l.t AND h.i = n.i
{% else %}
GROUP BY l.t, l.name
{% endif %}
{% endif %}
