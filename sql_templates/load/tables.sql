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
