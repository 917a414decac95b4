-- The baskets of each node's root that lack the node's item.
-- In: nodes(id, parent, item), root_covers, covers (of items). Out: id, block, bits.
{% set bits = "r.bits & ~coalesce(i.bits, " ~ sql.no_bits() ~ ")" %}
SELECT c.id, r.block, {{ bits }} AS bits
FROM {{ nodes }} AS c
JOIN {{ root_covers }} AS r ON r.id = c.parent
LEFT JOIN {{ covers }} AS i ON i.id = c.item AND i.block = r.block
WHERE ({{ bits }}) <> 0
