-- First level, for dense data: every item common enough for each root. Bitmaps will count them.
-- In: roots, universe. Out: root, item, n (an upper bound).
{% from "counting/partners.sql" import may_join %}
SELECT r.id AS root, u.i AS item, least(r.n, u.n) AS n
FROM {{ roots }} AS r
JOIN {{ universe }} AS u ON u.grp = r.grp
WHERE {{ may_join(partners) }}
