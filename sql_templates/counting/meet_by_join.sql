-- First level, for sparse data: the items that share baskets with each root.
{% if floor.majority %}
-- An item in most of a root's baskets must show in the shortest 60%, so the rest are skipped here and
-- n is an upper bound.
{% endif %}
-- In: roots, occurrences(t, i = root), lists(t, entries). Out: root, item, n.
{% from "macros.sql" import slot, where_slice %}
{% macro skipped(n) %}{{ sql.div("(" ~ n ~ " - 1) * 2", 5) if floor.majority else 0 }}{% endmacro %}
WITH held AS (
    -- Keeping a root's baskets together keeps its counts in the cache. A popular root takes several rows.
    SELECT r.id AS root, {{ "array_sort(array_agg(o.t))" if floor.majority else "array_agg(o.t)" }} AS baskets
    FROM {{ occurrences }} AS o
    JOIN {{ roots }} AS r ON r.id = o.i
    {{ where_slice("r.id", slice) }}
    GROUP BY r.id, o.t & CASE WHEN r.n > 100000 THEN 1023 ELSE 0 END
), searched AS (
    SELECT h.root,
        {{ slot("r.need", 0) if partners in ("any", "earlier") else slot("r.n", "r.id + 1") }} AS low, {{ sql.at("r.items", -1) if partners == "earlier" else slot("2 * r.n", 0) }} AS high,
        {{ sql.unnest(sql.after("h.baskets", skipped(sql.size("h.baskets")))) }} AS t
    FROM held AS h JOIN {{ roots }} AS r ON r.id = h.root
), met AS (
    SELECT s.root, s.low, s.high, {{ sql.unnest("l.entries") }} AS entry
    FROM searched AS s JOIN {{ lists }} AS l ON l.t = s.t
), counted AS (
    SELECT root, entry, count(*) AS n
    FROM met
    WHERE entry >= low{{ " AND entry < high" if partners == "band" }}{{ " AND (entry & 2147483647) < high" if partners == "earlier" }}
    GROUP BY root, entry
    HAVING count(*) >= (SELECT min(need - {{ skipped("n") }}) FROM {{ roots }})
)
SELECT c.root, {{ sql.cast("c.entry & 2147483647", "int") }} AS item, c.n + {{ skipped("r.n") }} AS n
FROM counted AS c JOIN {{ roots }} AS r ON r.id = c.root
WHERE c.n + {{ skipped("r.n") }} >= r.need
