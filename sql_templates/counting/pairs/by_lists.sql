-- First level, for a low need: count every item in each root's baskets.
-- In: root_baskets, lists(t, entries), min_count. Out: root, item, n.
{% from "macros.sql" import where_slice %}
SELECT root, {{ sql.cast("entry & 2147483647", "int") }} AS item, count(*) AS n
FROM (
    SELECT s.root, s.low, {{ sql.unnest("l.entries") }} AS entry
    FROM {{ root_baskets }} AS s JOIN {{ lists }} AS l ON l.t = s.t
    {{ where_slice("s.root", slice) }}
) AS c
WHERE entry >= low
GROUP BY root, entry
HAVING count(*) >= {{ min_count }}
