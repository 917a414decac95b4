-- A script has a fixed number of levels. Fail, rather than give a short answer, if the data needs more.
-- In: frontier. Out: nothing of use.
SELECT CASE WHEN count(*) > 0
    THEN {{ sql.fail(("The search needs itemsets of more than " ~ depth ~ " items. Generate this script again with a larger --depth, or with --max-size.") | literal) }}
END IS NULL AS complete
FROM {{ frontier }} AS f
