{# Ask a DuckDB database's catalogue what it holds. #}

-- name: tables
-- The tables and views of an attached file, or of a whole connection, in the order a bare name finds them.
-- In: alias. Out: path (database, schema, name), is_view, bare (a bare name finds it).
SELECT [database_name, schema_name, name] AS path, is_view, rank IS NOT NULL AS bare
FROM (
    SELECT *,
{% if alias %}
        CASE WHEN schema_name = 'main' THEN 1 END AS rank
{% else %}
        CASE WHEN database_name = 'temp' THEN 0
            WHEN database_name = current_database() AND schema_name = current_schema() THEN 1
            WHEN in_search_path(database_name, schema_name) THEN 2 END AS rank
{% endif %}
    FROM (
        SELECT database_name, schema_name, table_name AS name, false AS is_view FROM duckdb_tables()
        UNION ALL
        SELECT database_name, schema_name, view_name, true FROM duckdb_views() WHERE NOT internal
    )
)
{% if alias %}
WHERE database_name = {{ alias | literal }}
{% endif %}
ORDER BY rank NULLS LAST, path

-- name: writable
-- The columns of a table that an INSERT can fill.
-- In: path (database, schema, table). Out: name, type.
SELECT column_name AS name, data_type AS type
FROM duckdb_columns()
WHERE [database_name, schema_name, table_name] = {{ path | literal }} AND NOT is_generated
ORDER BY column_index
