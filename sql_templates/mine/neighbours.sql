-- The items in or beside some chosen itemsets. `reach` is the most baskets that an item shares with one.
-- In: roots and nodes (lists of tables), items, as_sides (keep only those that can be a whole side, because most
-- of their baskets hold the rest of the rule). Out: the columns of items, and reach.
SELECT i.*, m.reach
FROM {{ items }} AS i
JOIN (
    SELECT item, max(n) AS reach
    FROM (
    {% for table in roots %}
        {{ "UNION ALL " if not loop.first }}SELECT {{ sql.unnest("items") }} AS item, n FROM {{ table }}
    {% endfor %}
    {% for table in nodes %}
        UNION ALL SELECT item, n FROM {{ table }}
    {% endfor %}
    ) AS near
    GROUP BY item
) AS m ON m.item = i.i
{% if as_sides %}
WHERE 2 * m.reach > i.n
{% endif %}
