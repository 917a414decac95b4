-- First level, for dense data: every item common enough for each root. Bitmaps will count them.
-- In: roots, universe. Out: root, item, n (an upper bound).
SELECT r.id AS root, u.i AS item, least(r.n, u.n) AS n
FROM {{ roots }} AS r
JOIN {{ universe }} AS u ON u.grp = r.grp
WHERE u.n >= r.need
{% if partners == "earlier" %}
    AND u.i < {{ sql.at("r.items", -1) }}
{% elif partners != "any" %}
    AND (u.n > r.n OR u.n = r.n AND u.i > r.id){{ " AND u.n < 2 * r.n" if partners == "band" }}
{% endif %}
