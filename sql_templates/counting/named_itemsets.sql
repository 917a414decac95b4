-- Itemsets given by name, as ids.
-- In: wanted(itemset, size, name), names, spelling. Out: items.
{% from "macros.sql" import item_key %}
SELECT array_sort(array_agg(i.i)) AS items
FROM {{ wanted }} AS w
JOIN {{ names }} AS i ON {{ item_key("i.name", spelling) }} = {{ item_key("w.name", spelling) }}
GROUP BY w.itemset, w.size, i.grp
HAVING count(*) = w.size
