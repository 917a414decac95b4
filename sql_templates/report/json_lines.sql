-- Read back the rows that Spark has written as JSON Lines.
-- In: path, columns (name and type). Out: those columns.
SELECT * FROM read_json({{ path | literal }}, format = 'newline_delimited', hive_partitioning = false, columns = {
{% for name, kind in columns.items() %}
    {{ name | literal }}: {{ kind | literal }}{{ "," if not loop.last }}
{% endfor %}
})
