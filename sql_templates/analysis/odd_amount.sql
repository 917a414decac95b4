-- A value that is neither blank nor a number, if there is one. A script stops here.
-- In: lines(c0), number (c0 as one), loud. Out: value.
{% from "macros.sql" import trimmed %}
{% from "analysis/macros.sql" import amount %}
SELECT {{ sql.fail("'--value needs numbers, not ' || value") if loud else "value" }} AS value
FROM (
    SELECT min({{ trimmed("c0") }}) AS value FROM {{ lines }} AS l WHERE tid IS NOT NULL AND {{ amount(number) }} IS NULL
) AS odd
WHERE value IS NOT NULL
