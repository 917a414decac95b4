-- Each basket as a list of the items common enough to matter. An entry is an item's count above its id,
-- so that the next step can compare supports without looking them up.
-- In: lines(t, i), usable, n_baskets[, within]. Out: t, entries.
{% from "macros.sql" import slot, where_baskets %}
SELECT l.t, array_agg({{ slot("u.n", "u.i") }}) AS entries
FROM {{ lines }} AS l
{% if within %}
SEMI JOIN {{ within }} AS w ON w.t = l.t
{% endif %}
JOIN {{ usable }} AS u ON u.i = l.i
{{ where_baskets("l.t", slice, n_baskets) }}
GROUP BY l.t
