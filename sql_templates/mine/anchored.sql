{# Rules whose right side is a root and whose left side is grown from it. For a negative rule, the root is an absence. #}
{% from "counting/macros.sql" import may_reach, same_items %}
{% from "macros.sql" import bit_of, block_of, contains_any, holds, together %}

-- name: neighbours
-- The items in or beside some chosen itemsets. `reach` is the most baskets that an item shares with one.
-- In: roots and nodes (lists of tables), items, as_sides (keep only those that can be a whole side, because most
-- of their baskets hold the rest of the rule). Out: the columns of items, and reach.
SELECT i.*, m.reach
FROM {{ items }} AS i
JOIN (
    SELECT item, max(n) AS reach
    FROM (
    {% for table in roots %}
        {{ "UNION ALL " if not loop.first }}SELECT {{ sql.unnest("items") }} AS item, n FROM {{ table }}
    {% endfor %}
    {% for table in nodes %}
        UNION ALL SELECT item, n FROM {{ table }}
    {% endfor %}
    ) AS near
    GROUP BY item
) AS m ON m.item = i.i
{% if as_sides %}
WHERE 2 * m.reach > i.n
{% endif %}

-- name: absent_roots
-- Itemsets counted by the baskets that lack some of their items.
-- In: itemsets. Out: id, items, n, grp, n_baskets.
SELECT id, items, n_baskets - n AS n, grp, n_baskets FROM {{ itemsets }} AS s

-- name: absent_covers
-- The baskets of a root's group that do not hold it.
-- In: roots, covers (of the roots), baskets. Out: id, block, bits.
{% set bits = sql.xor("a.bits", "coalesce(c.bits, " ~ sql.no_bits() ~ ")") %}
SELECT r.id, a.block, {{ bits }} AS bits
FROM {{ roots }} AS r
JOIN (
    SELECT grp, {{ block_of("t") }} AS block, bit_or({{ bit_of("t") }}) AS bits
    FROM {{ baskets }} AS b
    GROUP BY grp, {{ block_of("t") }}
) AS a ON a.grp = r.grp
LEFT JOIN {{ covers }} AS c ON c.id = r.id AND c.block = a.block
WHERE {{ bits }} <> 0

-- name: pairs
-- A first level that grew from single items, as itemsets.
-- In: nodes. Out: items, n.
SELECT {{ sql.list("least(root, item)", "greatest(root, item)") }} AS items, n FROM {{ nodes }} AS c

-- name: left_sides
-- The nodes worth testing as a rule's left side.
-- In: nodes, roots, floor, confidence[, containing]. Out: id, root, items, n.
SELECT c.id, c.root, c.items, c.n
FROM {{ nodes }} AS c
{% if containing %}
JOIN {{ roots }} AS r ON r.id = c.root
{% endif %}
WHERE {{ may_reach(confidence, floor, "c.x_only", "c.n") }}
{% if containing %}
    AND {{ contains_any(together("r.items", "c.items"), containing) }}
{% endif %}

-- name: bounded_rules
-- The rules that hold if `both` is as large as it can be. For coherence this implies the paper's
-- prequalification: the supports of the sides are within a factor of two.
-- In: nodes, left(items, n), roots, criterion, size (of the left sides), tied (whether the roots are as long).
-- Out: id, root, items, y, n_both (an upper bound), n_x, n_y, grp, n_baskets.
SELECT c.id, c.root, c.items, r.items AS y, least(c.n, x.n) AS n_both, x.n AS n_x, r.n AS n_y, r.grp, r.n_baskets
FROM {{ nodes }} AS c
JOIN {{ roots }} AS r ON r.id = c.root
JOIN {{ left }} AS x ON {{ same_items("x", "c", size) }}
WHERE {{ holds(criterion, "least(c.n, x.n)", "x.n", "r.n", "r.n_baskets") }}
{% if tied %}
    -- Sides of one length meet twice. The commoner is the root.
    AND (x.n < r.n OR x.n = r.n AND {{ sql.at("c.items", 1) }} < {{ sql.at("r.items", 1) }})
{% endif %}

-- name: wholes
-- The two sides of each rule as one itemset.
-- In: rules(id, items, y). Out: id, items.
SELECT id, {{ together("items", "y") }} AS items FROM {{ rules }} AS r

-- name: counted_rules
-- The rules that still hold once `both` is counted.
-- In: rules, criterion[, counts(id, n) where n_both was only a bound]. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
SELECT r.items AS x, r.y, {{ "k.n AS n_both" if counts else "r.n_both" }}, r.n_x, r.n_y, r.grp, r.n_baskets
FROM {{ rules }} AS r
{% if counts %}
JOIN {{ counts }} AS k ON k.id = r.id
WHERE {{ holds(criterion, "k.n", "r.n_x", "r.n_y", "r.n_baskets") }}
{% endif %}

-- name: negate
-- From rules between X and the absence of Y, to the counts of X and Y themselves.
-- In: rules, criterion, once (whether either side could have been the root). Out: x, y, n_both, n_x, n_y, grp, n_baskets.
SELECT * FROM (
    SELECT x, y, n_x - n_both AS n_both, n_x, n_baskets - n_y AS n_y, grp, n_baskets FROM {{ rules }}
) AS r
WHERE {{ holds(criterion, "n_both", "n_x", "n_y", "n_baskets") }}
{% if once %}
    -- The commoner side was always a root.
    AND (n_x < n_y OR n_x = n_y AND {{ sql.at("x", 1) }} < {{ sql.at("y", 1) }})
{% endif %}
