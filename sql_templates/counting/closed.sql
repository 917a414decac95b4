{# Closed and maximal itemsets, without listing the frequent ones. counting/closed.py explains the pruning. #}
{% from "macros.sql" import among_pairs, with_ids %}

-- name: share_kept
-- How dense the data is.
-- In: nodes (a first level), roots. Out: the share of its root's baskets that a node keeps, over all nodes.
SELECT coalesce(sum(c.n) / sum(r.n), 0) FROM {{ nodes }} AS c JOIN {{ roots }} AS r ON r.id = c.root

-- name: roots
-- The roots as the first nodes of a search for closed itemsets.
-- In: roots. Out: id, items, n, parent_checksum.
SELECT id, items, n, {{ sql.no_bits() }} AS parent_checksum FROM {{ roots }}

-- name: first_children
-- The first level of a growth as the roots' children. Roots of one item are each other's siblings.
-- In: nodes, roots_are_items. Out: id, parent, item, sibling, parent_item, n, need.
SELECT id, parent, item, {{ "item" if roots_are_items else -1 }} AS sibling, -1 AS parent_item, n, need FROM {{ nodes }}

-- name: absorb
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

-- name: branches
-- The children that the search branches on: those that lose some of their parent's baskets.
-- In: parents (from the step absorb), children. Out: the columns of children, items, parent_checksum.
SELECT c.*, array_append(p.items, c.item) AS items, p.checksum AS parent_checksum
FROM {{ children }} AS c JOIN {{ parents }} AS p ON p.id = c.parent
WHERE c.n < p.n

-- name: first_diffsets
-- The baskets of each node's root that lack the node's item.
-- In: nodes(id, parent, item), root_covers, covers (of items). Out: id, block, bits.
{% set bits = "r.bits & ~coalesce(i.bits, " ~ sql.no_bits() ~ ")" %}
SELECT c.id, r.block, {{ bits }} AS bits
FROM {{ nodes }} AS c
JOIN {{ root_covers }} AS r ON r.id = c.parent
LEFT JOIN {{ covers }} AS i ON i.id = c.item AND i.block = r.block
WHERE ({{ bits }}) <> 0

-- name: sibling_join
-- The next level's candidates: a node, plus the item of a commoner sibling. That order absorbs the most items.
-- In: nodes[, pairs: the frequent pairs]. Out: id, parent, item, sibling, parent_item, n_parent, need.
{% call with_ids() %}
SELECT a.id AS parent, b.item, b.id AS sibling, a.item AS parent_item, a.n AS n_parent, a.need
FROM {{ nodes }} AS a
JOIN {{ nodes }} AS b ON b.parent = a.parent
WHERE (a.n < b.n OR a.n = b.n AND a.item < b.item)
{% if pairs %}
    AND {{ among_pairs("least(a.item, b.item)", "greatest(a.item, b.item)", pairs) }}
{% endif %}
{% endcall %}

-- name: counted
-- The candidates that are in enough baskets.
-- In: candidates, counts(id, n), diffsets (whether those are of the baskets lost).
-- Out: id, parent, item, sibling, parent_item, n, need.
{% set n = "c.n_parent - coalesce(k.n, 0)" if diffsets else "k.n" %}
SELECT c.id, c.parent, c.item, c.sibling, c.parent_item, {{ n }} AS n, c.need
FROM {{ candidates }} AS c
LEFT JOIN {{ counts }} AS k ON k.id = c.id
WHERE {{ n }} >= c.need

-- name: found
-- What all levels found, as itemsets.
-- In: levels, leaves_only, distinct (whether several roots may lead to one itemset). Out: items, n, checksum.
SELECT {{ "DISTINCT " if distinct }}array_sort(items) AS items, n, checksum
FROM (
{% for level in levels %}
    SELECT items, n, checksum FROM {{ level }}{{ " WHERE NOT extended" if leaves_only }}{{ " UNION ALL" if not loop.last }}
{% endfor %}
) AS f

-- name: closed
-- The itemsets with no superset in the same baskets. Equal checksums find the few that are worth comparing.
-- In: found(items, n, checksum). Out: items, n.
SELECT a.items, a.n
FROM {{ found }} AS a
ANTI JOIN {{ found }} AS b ON b.checksum = a.checksum AND b.n = a.n
    AND CASE WHEN {{ sql.size("b.items") }} > {{ sql.size("a.items") }} THEN {{ sql.has_all("b.items", "a.items") }} ELSE FALSE END

-- name: longest_first
-- Number some itemsets from 0, longest first. Like ones stand together, and so share bitmap words.
-- In: found(items, n). Out: id, items, n.
SELECT row_number() OVER (ORDER BY {{ sql.size("items") }} DESC, items) - 1 AS id, items, n FROM {{ found }} AS f

-- name: longer
-- The itemsets that are too long for a script's fixed number of steps.
-- In: found(items), size. Out: items.
SELECT items FROM {{ found }} WHERE {{ sql.size("items") }} > {{ size }}

-- name: as_rows
-- The first few itemsets, or all, as baskets.
-- In: found(id, items), n_longest. Out: t, i.
SELECT id AS t, {{ sql.unnest("items") }} AS i FROM {{ found }}{{ " WHERE id < %d" % n_longest if n_longest }}

-- name: short
-- The itemsets that may be in the result.
-- In: found(id, items), max_size. Out: id, items.
SELECT id, items FROM {{ found }} AS f{{ " WHERE %s <= %d" % (sql.size("items"), max_size) if max_size }}

-- name: words_met
-- What the search for their supersets would cost.
-- In: found(items), covers. Out: the words of each one's first item, over them all.
SELECT coalesce(sum(c.n), 0)
FROM {{ found }} AS f JOIN (SELECT id, count(*) AS n FROM {{ covers }} AS c GROUP BY id) AS c ON c.id = {{ sql.at("f.items", 1) }}

-- name: outside
-- The itemsets that are inside none of the first few, apart from themselves, and those over `max_size`.
-- In: found(id, items, n), counts(id, n: how many of those hold it), n_longest, max_size. Out: items, n.
SELECT f.items, f.n
FROM {{ found }} AS f LEFT JOIN {{ counts }} AS k ON k.id = f.id
WHERE coalesce(k.n, 0) = {{ "CASE WHEN f.id < %d THEN 1 ELSE 0 END" % n_longest if n_longest else 1 }}
{% if max_size %}
    OR {{ sql.size("f.items") }} > {{ max_size }}
{% endif %}

-- name: itemsets
-- The closed or maximal itemsets that are short enough, with their group.
-- In: found(items, n), items, max_size. Out: items, n, grp, n_baskets.
SELECT f.items, f.n, i.grp, i.n_baskets
FROM {{ found }} AS f JOIN {{ items }} AS i ON i.i = {{ sql.at("f.items", 1) }}
{% if max_size %}
WHERE {{ sql.size("f.items") }} <= {{ max_size }}
{% endif %}
