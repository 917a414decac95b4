-- How many of a plan's lines are of protected items.
-- In: added, removed, protected (ids). Out: the number of lines.
SELECT count(*) FROM (SELECT i FROM {{ added }} AS a UNION ALL SELECT i FROM {{ removed }} AS r) AS c
WHERE array_contains({{ protected | literal }}, i)
