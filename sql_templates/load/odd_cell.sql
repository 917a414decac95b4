-- The first cell of a wide table that is not a flag.
-- In: meanings, flags. Out: place, value.
SELECT place, value FROM {{ meanings }} WHERE lower(value) NOT IN {{ flags | literal }} ORDER BY ALL LIMIT 1
