-- Give each row with a blank key the key of the row above.
-- In: table, key. Out: the same columns.
SELECT * REPLACE (
{% for name in key | map("ident") %}
    last_value(CASE WHEN trim(CAST({{ name }} AS VARCHAR)) NOT IN ('', 'nan') THEN {{ name }} END IGNORE NULLS) OVER above AS {{ name }}{{ "," if not loop.last }}
{% endfor %}
)
FROM {{ table }} AS source
WINDOW above AS (ROWS UNBOUNDED PRECEDING)
