-- In: file, skip. Out: n, the empty lines below the header.
{% from "load/macros.sql" import file_lines %}
SELECT count(*) AS n FROM {{ file_lines(file) }} WHERE text IS NULL AND line > {{ skip }}
