-- First level, for dense data: every item common enough for each root. Bitmaps will count them.
-- In: roots, usable, partners. Out: root, item, n (an upper bound).
{% from "counting/pairs/partners.sql" import may_join %}
SELECT r.id AS root, u.i AS item, r.n
FROM {{ roots }} AS r
JOIN {{ usable }} AS u ON u.grp = r.grp
WHERE {{ may_join(partners) }}
