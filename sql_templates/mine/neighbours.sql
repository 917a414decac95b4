-- The items in or beside some chosen itemsets; `reach` is the most baskets an item shares with one.
-- In: roots and nodes (lists of tables), data.items. Out: the columns of items, and reach.
SELECT i.*, m.reach
FROM {{ data.items }} AS i
JOIN (
    SELECT item, max(n) AS reach
    FROM (
    {% for table in roots %}
        {{ "UNION ALL " if not loop.first }}SELECT {{ sql.unnest("items") }} AS item, n FROM {{ table }}
    {% endfor %}
    {% for table in nodes %}
        UNION ALL SELECT item, n FROM {{ table }}
    {% endfor %}
    ) AS met
    GROUP BY item
) AS m ON m.item = i.i
