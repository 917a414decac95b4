-- Each basket with its band of length.
-- In: lines(tid, item, grp)[, every(tid, grp): all baskets, where `lines` lacks the empty ones]. Out: tid, grp, band.
{% from "audit/macros.sql" import band %}
{% if every %}
SELECT b.tid, b.grp, {{ band("coalesce(l.n, 0)") }} AS band
FROM {{ every }} AS b LEFT JOIN (SELECT tid, count(*) AS n FROM {{ lines }} AS l GROUP BY tid) AS l ON l.tid = b.tid
{% else %}
SELECT tid, grp, {{ band("count(item)") }} AS band FROM {{ lines }} AS l GROUP BY tid, grp
{% endif %}
