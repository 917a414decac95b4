-- The records of a JSON file that is one list, or else each of its top-level values.
-- In: pattern (the escaped path), streamed (it is one list), size (the most bytes in one value). Out: value.
SELECT json AS value
FROM read_json_objects(
    {{ pattern | literal }}, format = '{{ "array" if streamed else "unstructured" }}', maximum_object_size = {{ size }},
    compression = 'uncompressed', hive_partitioning = false
)
