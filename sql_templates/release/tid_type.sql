-- The type of the basket ids, and whether every id is a UUID.
-- In: baskets(tid). Out: type, all_uuids.
SELECT min(typeof(tid)), bool_and({{ sql.matches(sql.cast("tid", "text"), "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$" | literal) }})
FROM {{ baskets }} AS b
