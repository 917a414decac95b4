-- The next level's candidates: a node, plus the last item of a later node with the same parent.
-- In: nodes, floor[, pairs: the frequent pairs][, confidence: what the candidates must be able to reach].
-- Out: id, root, parent, item, items, n (an upper bound), need, x_only.
{% from "macros.sql" import among_pairs, where_slice, with_ids %}
{% from "counting/confidence_bound.sql" import may_reach %}
{% call with_ids() %}
SELECT root, parent, item, array_append(items, item) AS items, n, need, x_only
FROM (
    SELECT a.root, a.id AS parent, b.item, a.items, least(a.n, b.n) AS n, a.need, a.x_only & b.x_only AS x_only
    FROM (SELECT * FROM {{ nodes }} {{ where_slice("parent", slice) }}) AS a
    JOIN {{ nodes }} AS b ON b.parent = a.parent
    WHERE a.item < b.item
    {% if pairs %}
        AND {{ among_pairs("a.item", "b.item", pairs) }}
    {% endif %}
    {% if confidence is not none %}
        AND {{ may_reach(confidence, floor, "a.x_only & b.x_only", "least(a.n, b.n)") }}
    {% endif %}
) AS c
{% endcall %}
