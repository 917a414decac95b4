-- In: pattern (the escaped path), size (the most bytes in one value). Out: value, for each top-level JSON value.
SELECT json AS value
FROM read_json_objects(
    {{ pattern | literal }}, format = 'unstructured', maximum_object_size = {{ size }},
    compression = 'uncompressed', hive_partitioning = false
)
