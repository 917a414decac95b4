-- The items that have enough rows in the baskets of some itemset.
-- In: source, names, baskets, holders(itemset, grp, tid), floor, grouped. Out: i.
{% from "macros.sql" import need %}
SELECT m.i
FROM (
    SELECT h.itemset, h.grp, s.item, count(*) AS n_rows
    FROM {{ source }} AS s JOIN {{ holders }} AS h ON h.tid = s.tid{{ " AND h.grp = s.grp" if grouped }}
    GROUP BY h.itemset, h.grp, s.item
) AS c
JOIN (SELECT i, grp, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS m ON m.item = c.item AND m.grp = c.grp
JOIN (SELECT itemset, grp, count(*) AS n FROM {{ holders }} GROUP BY itemset, grp) AS h ON h.itemset = c.itemset AND h.grp = c.grp
{% if floor.share %}
JOIN (SELECT grp, count(*) AS n_baskets FROM {{ baskets }} AS b GROUP BY grp) AS g ON g.grp = c.grp
{% endif %}
GROUP BY c.itemset, m.i
HAVING sum(c.n_rows) >= max({{ need(floor, "h.n", "g.n_baskets") }})
