-- An object of lists as records. Each list is a column when `columns` names them, and else a basket.
-- In: document(value), columns (name, pointer), each (the path to a column's values). Out: value.
SELECT to_json(entry) AS value
FROM (
{% if columns %}
    SELECT {% for name, pointer in columns %}unnest(json_extract(json_extract(value, {{ pointer | literal }}), {{ each | literal }})) AS {{ name | ident }}{{ ", " if not loop.last }}{% endfor %}

{% else %}
    SELECT unnest(json_keys(value)) AS id, unnest(json_extract(value, '$.*')) AS items
{% endif %}
    FROM {{ document }}
) AS entry
