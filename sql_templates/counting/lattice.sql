{# Read the splits off itemsets that are closed under subsets, without counting again. #}
{% from "macros.sql" import reaches, slot %}

-- name: links
-- Taking `item` out of itemset `id` leaves itemset `rest`; -1 is the empty set.
-- In: sides(id, items, n), closed under subsets. Out: id, item, rest, n_rest.
SELECT s.id, s.item, coalesce(r.id, -1) AS rest, r.n AS n_rest
FROM (
    SELECT id, item, {{ sql.filter("items", "other", "other <> item") }} AS items
    FROM (SELECT id, items, {{ sql.unnest("items") }} AS item FROM {{ sides }}) AS s
) AS s
LEFT JOIN {{ sides }} AS r ON r.items = s.items

-- name: unsplit
-- Itemsets as splits with nothing on the right yet.
-- In: sides[, only(items)]. Out: whole, x, y, moved, n_both.
SELECT id AS whole, id AS x, {{ sql.cast(-1, "bigint") }} AS y, -1 AS moved, n AS n_both
FROM {{ sides }}
{% if only %}
WHERE items IN (SELECT items FROM {{ only }} AS o)
{% endif %}

-- name: splits
-- Move one more item from left to right, in id order so that each split arises once. Confidence only
-- falls as items move, so a split below it has no descendants worth making.
-- In: splits, links. Out: whole, x, y, moved, n_both.
SELECT s.whole, out_of.rest AS x, into_y.id AS y, out_of.item AS moved, s.n_both
FROM {{ splits }} AS s
JOIN {{ links }} AS out_of ON out_of.id = s.x
JOIN {{ links }} AS into_y ON {{ slot("into_y.rest", "into_y.item") }} = {{ slot("s.y", "out_of.item") }}
WHERE out_of.item > s.moved AND out_of.rest <> -1 AND {{ reaches("s.n_both", "out_of.n_rest", confidence) }}
