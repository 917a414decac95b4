{# Look into a database before a table is made there or read from it. #}

-- name: find
-- Whether a table could be made under a name: it takes no failing statement to ask.
-- In: parts (of the name). Out: read_only, and the columns of what has that name now. No row: no such schema.
{% set name = parts[-1] | literal %}
SELECT d.readonly, (
    SELECT list(c.column_name) FROM duckdb_columns() AS c
    WHERE c.database_name = s.database_name AND c.schema_name = s.schema_name AND lower(c.table_name) = lower({{ name }})
)
FROM duckdb_schemas() AS s JOIN duckdb_databases() AS d USING (database_name)
{% if parts | length == 1 %}
WHERE s.database_name = current_database() AND s.schema_name = current_schema()
{% elif parts | length == 2 %}
WHERE s.database_name = current_database() AND lower(s.schema_name) = lower({{ parts[0] | literal }})
    OR lower(s.database_name) = lower({{ parts[0] | literal }}) AND s.schema_name = 'main'
{% else %}
WHERE lower(s.database_name) = lower({{ parts[0] | literal }}) AND lower(s.schema_name) = lower({{ parts[1] | literal }})
{% endif %}
