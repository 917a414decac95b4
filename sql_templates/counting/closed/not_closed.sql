-- The itemsets with a superset in the same baskets. Equal checksums find the few that are worth comparing.
-- In: found(id, items, n, checksum). Out: id.
SELECT a.id
FROM {{ found }} AS a JOIN {{ found }} AS b ON b.checksum = a.checksum AND b.n = a.n
WHERE {{ sql.size("b.items") }} > {{ sql.size("a.items") }} AND {{ sql.has_all("b.items", "a.items") }}
