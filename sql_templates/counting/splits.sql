-- Move one more item from left to right, in id order so that each split arises once. Confidence only
-- falls as items move, so a split below it has no descendants worth making.
-- In: splits, links. Out: whole, x, y, moved, n_both.
{% from "macros.sql" import reaches, slot %}
SELECT s.whole, out_of.rest AS x, into_y.id AS y, out_of.item AS moved, s.n_both
FROM {{ splits }} AS s
JOIN {{ links }} AS out_of ON out_of.id = s.x
JOIN {{ links }} AS into_y ON {{ slot("into_y.rest", "into_y.item") }} = {{ slot("s.y", "out_of.item") }}
WHERE out_of.item > s.moved AND out_of.rest <> -1 AND {{ reaches("s.n_both", "out_of.n_rest", confidence) }}
