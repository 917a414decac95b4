-- Each basket as a list of the items common enough to matter. An entry is an item's count above its id,
-- so that the next step can compare supports without looking them up.
-- In: lines(t, i), universe, roots[, within(t)]. Out: t, entries.
{% from "macros.sql" import slot, where_slice %}
SELECT l.t, array_agg({{ slot("u.n", "u.i") }}) AS entries
FROM {{ lines }} AS l
{% if within %}
SEMI JOIN {{ within }} AS w ON w.t = l.t
{% endif %}
JOIN (SELECT i, n FROM {{ universe }} AS u WHERE n >= (SELECT min(need) FROM {{ roots }})) AS u ON u.i = l.i
{{ where_slice("l.t", slice) }}
GROUP BY l.t
