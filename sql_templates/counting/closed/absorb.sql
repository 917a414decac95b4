-- Each node with its perfect extensions. A node is covered when an earlier sibling's item is in all its baskets;
-- whatever is closed below it is then found below that sibling. The checksum is the xor of a node's cover.
-- In: nodes, diffsets, drop_covered[, children][, words: the nodes' bitmaps, if checksums are wanted].
-- Out: id, items, n, checksum, extended (whether the node has a frequent superset beyond these items).
{% set xored = "coalesce(w.bits, " ~ sql.no_bits() ~ ")" %}
SELECT p.id,
{% if children %}
    CASE WHEN perfect.items IS NULL THEN p.items ELSE flatten({{ sql.list("p.items", "perfect.items") }}) END AS items,
{% else %}
    p.items,
{% endif %}
    p.n, {{ sql.no_bits() if not words else sql.xor("p.parent_checksum", xored) if diffsets else xored }} AS checksum,
    {{ "coalesce(own.fewest < p.n OR joined.most IS NOT NULL, FALSE)" if children else "FALSE" }} AS extended
FROM {{ nodes }} AS p
{% if words %}
LEFT JOIN (SELECT id, bit_xor(bits) AS bits FROM {{ words }} GROUP BY id) AS w ON w.id = p.id
{% endif %}
{% if children %}
LEFT JOIN (
    SELECT c.parent, array_agg(c.item) AS items
    FROM {{ children }} AS c JOIN {{ nodes }} AS p ON p.id = c.parent AND p.n = c.n
    GROUP BY c.parent
) AS perfect ON perfect.parent = p.id
LEFT JOIN (SELECT parent, min(n) AS fewest FROM {{ children }} AS c GROUP BY parent) AS own ON own.parent = p.id
LEFT JOIN (SELECT sibling, max(n) AS most FROM {{ children }} AS c GROUP BY sibling) AS joined ON joined.sibling = p.id
{% if drop_covered %}
WHERE coalesce(joined.most, 0) < p.n
{% endif %}
{% endif %}
