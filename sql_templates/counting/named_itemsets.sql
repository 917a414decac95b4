-- Itemsets given by name, as ids.
-- In: wanted(itemset, size, name), data.items. Out: items.
{% from "macros.sql" import item_key %}
SELECT array_sort(array_agg(i.i)) AS items
FROM {{ wanted }} AS w
JOIN {{ data.items }} AS i ON {{ item_key("i.name", data.spelling) }} = {{ item_key("w.name", data.spelling) }}
GROUP BY w.itemset, w.size, i.grp
HAVING count(*) = w.size
