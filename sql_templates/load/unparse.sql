-- The text of a parsed SELECT.
-- In: tree, as JSON. Out: sql.
SELECT json_deserialize_sql({{ tree | literal }}) AS sql
