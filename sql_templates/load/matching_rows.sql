-- In: table, where. Out: the rows that meet it.
SELECT * FROM {{ table }} AS source
{% if where %}
WHERE (
    {{ where }}
)
{% endif %}
