-- An invented line borrows one row of the same item: its basket's donor's, or else that of a like basket.
-- In: invented(t, i), like(t, i, donor), rows, fields[, donors]. Out: t, i, the fields.
WITH lender AS (
    SELECT t, i, donor, 1 AS preference FROM {{ like }} AS l
{% if donors %}
    UNION ALL
    SELECT w.t, w.i, d.donor0, 0 FROM {{ invented }} AS w JOIN {{ donors }} AS d ON d.t = w.t
{% endif %}
), offer AS (
    SELECT l.t, l.i{% for field in fields %}, r.{{ field }}{% endfor %},
        row_number() OVER (PARTITION BY l.t, l.i ORDER BY l.preference{% for field in fields %}, r.{{ field }}{% endfor %}) AS choice
    FROM lender AS l JOIN {{ rows }} AS r ON r.t = l.donor AND r.i = l.i
)
SELECT w.t, w.i{% for field in fields %}, o.{{ field }}{% endfor %}

FROM {{ invented }} AS w LEFT JOIN offer AS o ON o.t = w.t AND o.i = w.i AND o.choice = 1
