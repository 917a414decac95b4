-- The first line of a file for which a flag is set.
-- In: table(line, the flag), flag. Out: line.
SELECT line FROM {{ table }} WHERE {{ flag }} ORDER BY line LIMIT 1
