-- Fail if anything is exposed.
-- In: verdict. Out: hidden.
SELECT CASE WHEN count(*) > 0 THEN {{ sql.fail("count(*) || ' links, rules or itemsets are exposed.'") }} END IS NULL AS hidden
FROM {{ verdict }} AS v
WHERE exposed
