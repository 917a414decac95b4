-- The parts of each side, itself included, found by listing its subsets.
-- In: sides, parts (also sides). Out: side, part, n (the part's count), smaller.
SELECT s.id AS side, p.id AS part, p.n, s.mask < s.full_mask AS smaller
FROM (
    SELECT id, mask, full_mask,
        {{ sql.filter("items", "item", "((mask >> (" ~ sql.cast("array_position(items, item)", "int") ~ " - 1)) & 1) = 1") }} AS items
    FROM (
        SELECT id, items, full_mask, {{ sql.unnest(sql.series(1, "full_mask")) }} AS mask
        FROM (SELECT id, items, (1 << {{ sql.size("items") }}) - 1 AS full_mask FROM {{ sides }}) AS s
    ) AS s
) AS s
JOIN {{ parts }} AS p ON p.items = s.items
