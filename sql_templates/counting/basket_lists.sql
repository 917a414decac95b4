-- Each basket as a list of the items common enough to matter. An entry is an item's count above its id,
-- so that the next step can compare supports without looking them up.
-- In: meeting, lines(t, i). Out: t, entries.
{% from "macros.sql" import slot, where_baskets %}
{% from "counting/partners.sql" import usable %}
SELECT l.t, array_agg({{ slot("u.n", "u.i") }}) AS entries
FROM {{ lines }} AS l
{% if meeting.within %}
SEMI JOIN {{ meeting.within }} AS w ON w.t = l.t
{% endif %}
JOIN {{ usable(meeting) }} AS u ON u.i = l.i
{{ where_baskets("l.t", slice, meeting.data.baskets.size) }}
GROUP BY l.t
