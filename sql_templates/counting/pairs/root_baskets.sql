-- Each root's baskets, and the least entry of basket_lists.sql that may join it. A root's baskets stay
-- together, which keeps its counts in the cache.
-- In: roots, partners, occurrences(t, i = root). Out: root, low, t.
{% from "macros.sql" import slot, where_slice %}
SELECT h.root, {{ slot("r.n", "r.id + 1") if partners == "later" else slot("r.need", 0) }} AS low,
    {{ sql.unnest("h.baskets") }} AS t
FROM (
    SELECT r.id AS root, array_agg(o.t) AS baskets
    FROM {{ occurrences }} AS o
    JOIN {{ roots }} AS r ON r.id = o.i
    {{ where_slice("r.id", slice) }}
    GROUP BY r.id, o.t & CASE WHEN r.n > 100000 THEN 1023 ELSE 0 END -- no list grows without bound
) AS h
JOIN {{ roots }} AS r ON r.id = h.root
