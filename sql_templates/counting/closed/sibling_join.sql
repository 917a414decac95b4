-- The next level's candidates: a node, plus the item of a commoner sibling. That order absorbs the most items.
-- In: nodes[, pairs: the frequent pairs]. Out: id, parent, item, sibling, parent_item, n_parent, need.
{% from "macros.sql" import among_pairs, with_ids %}
{% call with_ids() %}
SELECT a.id AS parent, b.item, b.id AS sibling, a.item AS parent_item, a.n AS n_parent, a.need
FROM {{ nodes }} AS a
JOIN {{ nodes }} AS b ON b.parent = a.parent
WHERE (a.n < b.n OR a.n = b.n AND a.item < b.item)
{% if pairs %}
    AND {{ among_pairs("least(a.item, b.item)", "greatest(a.item, b.item)", pairs) }}
{% endif %}
{% endcall %}
