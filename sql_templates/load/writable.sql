-- The columns of a table that an INSERT can fill.
-- In: path (database, schema, table). Out: name, type.
SELECT column_name AS name, data_type AS type
FROM duckdb_columns()
WHERE [database_name, schema_name, table_name] = {{ path | literal }} AND NOT is_generated
ORDER BY column_index
