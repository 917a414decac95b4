-- First level, for sparse data: the items that share enough baskets with each root.
-- In: roots, searched, lists(t, entries). Out: root, item, n{{ " (an upper bound)" if floor.majority }}.
{% from "macros.sql" import skipped, where_slice %}
{% set n = "c.n + " ~ skipped("r.n") if floor.majority else "c.n" %}
WITH met AS (
    SELECT s.*, {{ sql.unnest("l.entries") }} AS entry
    FROM {{ searched }} AS s JOIN {{ lists }} AS l ON l.t = s.t
    {{ where_slice("s.root", slice) }}
), counted AS (
    SELECT root, entry, count(*) AS n
    FROM met
    WHERE entry >= low{{ " AND entry < high" if partners == "band" }}{{ " AND (entry & 2147483647) < high" if partners == "earlier" }}
    GROUP BY root, entry
    HAVING count(*) >= {{ [floor.count, 2] | min if floor.majority else floor.count }}
)
SELECT c.root, {{ sql.cast("c.entry & 2147483647", "int") }} AS item, {{ n }} AS n
FROM counted AS c JOIN {{ roots }} AS r ON r.id = c.root
WHERE {{ n }} >= r.need
