-- The items with enough rows to meet a floor. Repeated rows may still leave some of them under it.
-- In: names, baskets, floor. Out: the columns of names.
{% from "macros.sql" import min_count %}
SELECT m.*
FROM {{ names }} AS m
{% if floor.share %}
JOIN (SELECT grp, count(*) AS n_baskets FROM {{ baskets }} AS b GROUP BY grp) AS g ON g.grp = m.grp
{% endif %}
WHERE m.n_rows >= {{ min_count(floor, "g.n_baskets") }}
