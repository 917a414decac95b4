{# Pick the items that one question can involve, so that no other item gets rows or a bitmap. #}
{% from "macros.sql" import item_key, min_count, need %}

-- name: frequent
-- The items with enough rows to meet a floor. Repeated rows may still leave some of them under it.
-- In: names, baskets, floor. Out: the columns of names.
SELECT m.*
FROM {{ names }} AS m
{% if floor.share %}
JOIN (SELECT grp, count(*) AS n_baskets FROM {{ baskets }} AS b GROUP BY grp) AS g ON g.grp = m.grp
{% endif %}
WHERE m.n_rows >= {{ min_count(floor, "g.n_baskets") }}

-- name: commonest
-- The commonest items. Ids rise with the number of rows.
-- In: names, first (an id). Out: the columns of names.
SELECT * FROM {{ names }} WHERE i >= {{ first }}

-- name: left_out
-- How common an item can be and still have no bitmap.
-- In: names, items. Out: the most rows of such an item.
SELECT coalesce(max(n_rows), 0) FROM {{ names }} WHERE i NOT IN (SELECT i FROM {{ items }})

-- name: holders
-- The baskets that hold each of some named itemsets, found in the source itself.
-- In: source, names, wanted(itemset, size, name), spelling, grouped. Out: itemset, grp, tid.
SELECT w.itemset, w.grp, s.tid
FROM {{ source }} AS s
JOIN (
    SELECT w.itemset, w.size, m.i, m.grp, {{ sql.unnest("m.spellings") }} AS item
    FROM {{ wanted }} AS w JOIN {{ names }} AS m ON {{ item_key("m.name", spelling) }} = {{ item_key("w.name", spelling) }}
) AS w ON w.item = s.item{{ " AND w.grp = s.grp" if grouped }}
WHERE s.tid IS NOT NULL
GROUP BY w.itemset, w.size, w.grp, s.tid
HAVING count(DISTINCT w.i) = w.size

-- name: pairs_held
-- What the step majority_companions would cost.
-- In: holders(grp, tid), baskets. Out: the pairs of rows in those baskets.
SELECT coalesce(sum(b.n_rows * b.n_rows), 0) FROM {{ baskets }} AS b JOIN {{ holders }} AS h ON h.tid = b.tid AND h.grp = b.grp

-- name: companions
-- The items that have enough rows in the baskets of some itemset.
-- In: source, names, baskets, holders(itemset, grp, tid), floor, grouped. Out: i.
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

-- name: majority_companions
-- The items of any coherent rule that contains a given itemset and has a side of one item. Most of that item's
-- baskets hold the itemset, and each other item of the rule too.
-- Counting every item's distinct baskets would cost as much as encoding it. Hashing its tids into 62 bits is cheap,
-- and gives a count that can only be too low, which keeps more items than it must.
-- In: source, names, holders(itemset, grp, tid), floor, grouped. Out: i.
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

-- name: picked
-- The named items, and their companions if there are any.
-- In: names, wanted (a list of names), spelling[, companions(i)]. Out: the columns of names.
SELECT * FROM {{ names }}
WHERE {{ item_key("name", spelling) }} IN ({% for name in wanted %}{{ item_key(name | literal, spelling) }}{{ ", " if not loop.last }}{% endfor %})
{% if companions %}
    OR i IN (SELECT i FROM {{ companions }} AS c)
{% endif %}
