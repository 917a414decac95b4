-- The arriving lines whose values are known: all the rows that a moved line had, or else those that the ledger holds.
-- In: arrivals(t, i, origin), rows, fields[, stored]. Out: t, i, the fields.
WITH moved AS (
    SELECT a.t, a.i{% for field in fields %}, r.{{ field }}{% endfor %}

    FROM {{ arrivals }} AS a JOIN {{ rows }} AS r ON r.t = a.origin AND r.i = a.i
)
SELECT * FROM moved
{% if stored %}
UNION ALL
SELECT t, i{% for field in fields %}, {{ field }}{% endfor %} FROM {{ stored }} AS s
WHERE EXISTS (SELECT 1 FROM {{ arrivals }} AS a WHERE a.t = s.t AND a.i = s.i)
    AND NOT EXISTS (SELECT 1 FROM moved AS m WHERE m.t = s.t AND m.i = s.i)
{% endif %}
