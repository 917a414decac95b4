-- In: table(line, misfit). Out: line, the first that is not a plain transaction.
SELECT line FROM {{ table }} WHERE misfit ORDER BY line LIMIT 1
