-- The baskets that hold each of some named itemsets, found in the source itself.
-- In: source, names, wanted(itemset, size, name), spelling, grouped. Out: itemset, grp, tid.
{% from "macros.sql" import item_key %}
SELECT w.itemset, w.grp, s.tid
FROM {{ source }} AS s
JOIN (
    SELECT w.itemset, w.size, m.i, m.grp, {{ sql.unnest("m.spellings") }} AS item
    FROM {{ wanted }} AS w JOIN {{ names }} AS m ON {{ item_key("m.name", spelling) }} = {{ item_key("w.name", spelling) }}
) AS w ON w.item = s.item{{ " AND w.grp = s.grp" if grouped }}
WHERE s.tid IS NOT NULL
GROUP BY w.itemset, w.size, w.grp, s.tid
HAVING count(DISTINCT w.i) = w.size
