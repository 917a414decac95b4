-- Count the empty lines of a text file, which the fast reader passes over.
-- In: pattern (the escaped path), skip. Out: n, the empty lines below the header.
{% from "load/macros.sql" import file_lines %}
SELECT count(*) AS n FROM {{ file_lines(pattern) }} WHERE text IS NULL AND line > {{ skip }}
