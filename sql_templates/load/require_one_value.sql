-- Fail if a lookup gives an item two values to roll up to.
-- In: found(item, rival). Out: nothing.
SELECT {{ sql.fail("'The lookup gives the item ' || item || ' more than one value. --roll-up needs one.'") }} IS NULL AS single
FROM {{ found }}
WHERE rival IS NOT NULL
