{# Level-wise growth: add items to roots while the whole stays in enough baskets. #}
{% from "counting/macros.sql" import may_reach %}
{% from "macros.sql" import among_pairs, need, together, where_slice, with_ids %}

-- name: roots
-- The itemsets that a search grows from. What grows from a root must stay in `need` of its baskets.
-- In: itemsets(id, items, n, grp, n_baskets), floor. Out: the same columns, and need.
SELECT * FROM (
    SELECT id, items, n, grp, n_baskets, {{ need(floor, "n", "n_baskets") }} AS need FROM {{ itemsets }} AS s
) AS s
WHERE n >= need

-- name: counted_nodes
-- The candidates that are in enough baskets.
-- In: candidates, counts(id, n). Out: id, root, parent, item, items, n, need, x_only.
SELECT c.id, c.root, c.parent, c.item, c.items, k.n, c.need, c.x_only
FROM {{ candidates }} AS c
JOIN {{ counts }} AS k ON k.id = c.id
WHERE k.n >= c.need

-- name: sibling_blocks
-- What the next level would cost on bitmaps.
-- In: nodes, items. Out: roughly the blocks that counting it would intersect, for each line of the data.
SELECT coalesce(sum((children - 1) * baskets / 4) / (SELECT sum(n) FROM {{ items }}), 0)
FROM (SELECT count(*) AS children, sum(n) AS baskets FROM {{ nodes }} GROUP BY parent) AS families

-- name: added_items
-- The items that some node adds to its root.
-- In: items, nodes(item). Out: the columns of items.
SELECT * FROM {{ items }} WHERE i IN (SELECT item FROM {{ nodes }})

-- name: sibling_join
-- The next level's candidates: a node, plus the last item of a later node with the same parent.
-- In: nodes, floor[, pairs: the frequent pairs][, confidence: what the candidates must be able to reach].
-- Out: id, root, parent, item, items, n (an upper bound), need, x_only.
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

-- name: parents
-- The nodes that some candidate extends.
-- In: nodes, children(parent). Out: id, parent, item.
SELECT id, parent, item FROM {{ nodes }} WHERE id IN (SELECT parent FROM {{ children }})

-- name: grown_itemsets
-- The roots, and the nodes of each level as whole itemsets.
-- In: roots, levels (tables of nodes). Out: items, n, grp, n_baskets.
SELECT items, n, grp, n_baskets FROM {{ roots }}
{% for nodes in levels %}
UNION ALL
SELECT {{ together("r.items", "c.items") }} AS items, c.n, r.grp, r.n_baskets
FROM {{ nodes }} AS c JOIN {{ roots }} AS r ON r.id = c.root
{% endfor %}
