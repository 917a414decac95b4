-- The items of any coherent rule that contains a given itemset and has a side of one item. Most of that item's
-- baskets hold the itemset, and each other item of the rule too.
-- Counting every item's distinct baskets would cost as much as encoding it. Hashing its tids into 62 bits is cheap,
-- and gives a count that can only be too low, which keeps more items than it must.
-- In: source, names, holders(itemset, grp, tid), floor, grouped. Out: i.
{% from "macros.sql" import need %}
WITH spelt AS {{ sql.whole() }} (
    SELECT i, grp, {{ sql.unnest("spellings") }} AS item FROM {{ names }}
), held AS {{ sql.whole() }} (
    SELECT DISTINCT h.itemset, h.grp, h.tid, m.i
    FROM (
        SELECT h.itemset, h.grp, h.tid, s.item
        FROM {{ source }} AS s JOIN {{ holders }} AS h ON h.tid = s.tid{{ " AND h.grp = s.grp" if grouped }}
        {{ sql.fence() }}
    ) AS h
    JOIN spelt AS m ON m.item = h.item AND m.grp = h.grp
), shared AS {{ sql.whole() }} (
    SELECT itemset, i, count(*) AS n FROM held GROUP BY itemset, i HAVING count(*) >= {{ floor.count }}
), at_least AS (
    SELECT m.i, {{ sql.bit_count("bit_or(" ~ sql.cast(1, "bigint") ~ " << " ~ sql.cast(sql.luck("s.tid") ~ " % 62", "int") ~ ")") }} AS n
    FROM {{ source }} AS s
    JOIN (SELECT * FROM spelt WHERE i IN (SELECT i FROM shared)) AS m ON m.item = s.item{{ " AND m.grp = s.grp" if grouped }}
    WHERE s.tid IS NOT NULL
    GROUP BY m.i
), sides AS {{ sql.whole() }} (
    SELECT s.itemset, s.i, {{ need(floor, "greatest(s.n, a.n)", none) }} AS need
    FROM shared AS s JOIN at_least AS a ON a.i = s.i
    WHERE 2 * s.n > a.n
)
SELECT other.i
FROM sides AS side
JOIN held AS own ON own.itemset = side.itemset AND own.i = side.i
JOIN held AS other ON other.itemset = own.itemset AND other.grp = own.grp AND other.tid = own.tid
GROUP BY side.itemset, side.i, other.i
HAVING count(*) >= max(side.need)
