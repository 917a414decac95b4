-- Each basket's values of the --within columns, as one text.
-- In: basket_values, fields. Out: t, value.
SELECT t, {% for field in fields %}coalesce({{ sql.cast(field, "text") }}, ''){{ " || ' | ' || " if not loop.last }}{% endfor %} AS value
FROM {{ basket_values }} AS b
