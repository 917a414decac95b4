-- What each item came to in each basket. Repeated lines add up; a blank value adds nothing.
-- In: lines(tid, item[, grp], c0), number (c0 as one), names, baskets, grouped. Out: t, i, amount.
{% from "analysis/macros.sql" import amount %}
SELECT b.t, n.i, coalesce(sum({{ amount(number) }}), 0) AS amount
FROM {{ lines }} AS l
JOIN {{ baskets }} AS b ON b.tid = l.tid{{ " AND b.grp = l.grp" if grouped }}
JOIN (SELECT i, grp, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n
    ON n.item = l.item{{ " AND n.grp = l.grp" if grouped }}
GROUP BY b.t, n.i
