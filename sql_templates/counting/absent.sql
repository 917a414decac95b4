-- The named items that the data lacks. An empty answer would mislead, so a script stops here.
-- In: names, wanted. Out: name.
{% from "macros.sql" import item_key %}
SELECT {{ sql.fail("'The item ' || name || ' is not in the data.'") if loud else "name" }} AS name
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS wanted
WHERE {{ item_key("name", spelling) }} NOT IN (SELECT {{ item_key("name", spelling) }} FROM {{ names }} WHERE name IS NOT NULL)
