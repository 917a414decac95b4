-- The itemsets with no superset in the same baskets. Equal checksums find the few that are worth comparing.
-- In: found(items, n, checksum). Out: items, n.
SELECT a.items, a.n
FROM {{ found }} AS a
ANTI JOIN {{ found }} AS b ON b.checksum = a.checksum AND b.n = a.n
    AND CASE WHEN {{ sql.size("b.items") }} > {{ sql.size("a.items") }} THEN {{ sql.has_all("b.items", "a.items") }} ELSE FALSE END
