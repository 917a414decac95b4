-- Parse a SELECT without running it.
-- In: select. Out: tree, its parse tree as JSON.
SELECT json_serialize_sql({{ select | literal }}) AS tree
