-- The baskets to search for each root, and the entries of basket_lists.sql that may join it. A root's
-- baskets stay together, which keeps its counts in the cache.
{% if floor.majority %}
-- An item in most of a root's baskets must show in the shortest 60% of them, so the rest are skipped.
{% endif %}
-- In: roots, occurrences(t, i = root). Out: root, low, high, t.
{% from "macros.sql" import skipped, slot, where_slice %}
SELECT h.root, {{ slot("r.need", 0) if partners in ("any", "earlier") else slot("r.n", "r.id + 1") }} AS low,
{% if partners in ("band", "earlier") %}
    {{ sql.at("r.items", -1) if partners == "earlier" else slot("2 * r.n", 0) }} AS high,
{% endif %}
    {{ sql.unnest(sql.after("array_sort(h.baskets)", skipped(sql.size("h.baskets"))) if floor.majority else "h.baskets") }} AS t
FROM (
    SELECT r.id AS root, array_agg(o.t) AS baskets
    FROM {{ occurrences }} AS o
    JOIN {{ roots }} AS r ON r.id = o.i
    {{ where_slice("r.id", slice) }}
    GROUP BY r.id, o.t & CASE WHEN r.n > 100000 THEN 1023 ELSE 0 END -- no list grows without bound
) AS h
JOIN {{ roots }} AS r ON r.id = h.root
