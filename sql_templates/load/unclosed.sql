-- The first record that leaves a quote open.
-- In: records. Out: line.
SELECT line FROM {{ records }} WHERE unclosed ORDER BY line LIMIT 1
