-- The next level's candidates: a node, plus the last item of a later node with the same parent.
-- In: growth, nodes[, pairs: the frequent pairs]. Out: id, root, parent, item, items, n (an upper bound), need, strays.
{% from "macros.sql" import slot, with_ids %}
{% from "counting/promising.sql" import promising as test %}
{% call with_ids() %}
SELECT root, parent, item, array_append(items, item) AS items, n, need, strays
FROM (
    SELECT a.root, a.id AS parent, b.item, a.items, least(a.n, b.n) AS n, a.need, a.strays & b.strays AS strays
    FROM {{ nodes }} AS a
    JOIN {{ nodes }} AS b ON b.parent = a.parent
    WHERE a.item < b.item
    {% if pairs %}
        AND {{ slot("a.item", "b.item") }} IN (SELECT {{ slot("least(root, item)", "greatest(root, item)") }} FROM {{ pairs }})
    {% endif %}
    {% if promising %}
        AND {{ test(growth, "a.strays & b.strays", "least(a.n, b.n)") }}
    {% endif %}
) AS c
{% endcall %}
