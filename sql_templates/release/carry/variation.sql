-- How often each column varies inside a basket. A column that is nearly always 0 or 1 seldom varies, yet is the
-- line's, so only the baskets that hold some other value than the usual one are counted.
-- In: rows, sample, fields. Out: for each field, the baskets that vary and the baskets counted.
WITH basket AS (
    SELECT t{% for field in fields %}, min({{ sql.luck(field) }}) AS low_{{ field }}, max({{ sql.luck(field) }}) AS high_{{ field }}{% endfor %}

    FROM {{ rows }} AS r GROUP BY t HAVING count(*) > 1
), usual AS (
    SELECT {% for field in fields %}mode({{ sql.luck(field) }}) AS {{ field }}{{ ", " if not loop.last }}{% endfor %} FROM {{ sample }} AS s
)
SELECT
{% for field in fields %}
    count(CASE WHEN low_{{ field }} <> high_{{ field }} THEN 1 END),
    count(CASE WHEN low_{{ field }} <> u.{{ field }} OR high_{{ field }} <> u.{{ field }} THEN 1 END){{ "," if not loop.last }}
{% endfor %}
FROM basket CROSS JOIN usual AS u
