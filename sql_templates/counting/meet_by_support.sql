-- First level, for dense data: every item common enough for each root. Bitmaps will count them.
-- In: meeting. Out: root, item, n (an upper bound).
{% from "counting/partners.sql" import may_join %}
SELECT r.id AS root, u.i AS item, r.n
FROM {{ meeting.roots.table }} AS r
JOIN {{ meeting.universe }} AS u ON u.grp = r.grp
WHERE {{ may_join(meeting.partners) }}
