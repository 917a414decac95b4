-- One value of each basket column for each real basket. The few baskets that hold two keep the lower.
-- In: rows, fields. Out: t, the fields.
SELECT t{% for field in fields %}, min({{ field }}) AS {{ field }}{% endfor %} FROM {{ rows }} AS r GROUP BY t
