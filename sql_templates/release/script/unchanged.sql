-- Fail unless the table holds the baskets that the plan was made for.
-- In: fingerprint, expected. Out: unchanged.
SELECT CASE WHEN fingerprint <> {{ expected | literal }}
    THEN {{ sql.fail("'The table differs from the one this script was planned for, or the script has already run.'") }}
END IS NULL AS unchanged
FROM {{ fingerprint }} AS f
