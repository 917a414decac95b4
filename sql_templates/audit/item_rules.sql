{# Recount the classic rules of secret items, level by level, until each item has shown one. #}

-- name: marks
-- The baskets that hold each secret item. A category brings its items as further roots.
-- In: items (names), lines, names[, members]. Out: secret, root (the item's name), grp, t.
{% from "macros.sql" import item_key %}
{% from "audit/macros.sql" import named_lines %}
WITH secret AS (
    SELECT secret, {{ item_key("secret", spelling) }} AS root FROM (SELECT {{ sql.unnest(items | literal) }} AS secret) AS s
), root AS (
    SELECT secret, root FROM secret
{% if members %}
    UNION ALL
    SELECT s.secret, m.name FROM secret AS s JOIN {{ members }} AS m ON m.category = s.root
{% endif %}
)
SELECT r.secret, r.root, l.grp, l.t
FROM {{ named_lines(lines, names) }} AS l JOIN (SELECT min(secret) AS secret, root FROM root GROUP BY root) AS r ON r.root = l.name

-- name: level
-- Plain Apriori for all secret items at once: the itemsets, one item longer, that are frequent together with a root.
-- In: marks, lines, names, sizes, floor[, growing: the level before, and holders: its baskets].
-- Out: id (of the itemset, shared by the roots), secret, root, grp, parent, name, names, n_marked.
{% from "macros.sql" import min_count %}
{% from "audit/macros.sql" import named_lines %}
WITH counted AS (
    SELECT m.secret, m.root, m.grp, {{ "g.id" if growing else "0" }} AS parent, l.name, count(*) AS n_marked
    FROM {{ marks }} AS m
{% if growing %}
    JOIN {{ holders }} AS h ON h.t = m.t
    JOIN {{ growing }} AS g ON g.id = h.id AND g.root = m.root
{% endif %}
    JOIN {{ named_lines(lines, names) }} AS l ON l.t = m.t AND l.name <> m.root{{ " AND l.name > g.name" if growing }}
    GROUP BY m.secret, m.root, m.grp, {{ "g.id, " if growing }}l.name
)
SELECT dense_rank() OVER (ORDER BY c.grp, c.parent, c.name) AS id, c.secret, c.root, c.grp, c.parent, c.name,
    {{ "array_append(g.names, c.name)" if growing else sql.list("c.name") }} AS names, c.n_marked
FROM counted AS c
JOIN {{ sizes }} AS z ON z.grp = c.grp
{% if growing %}
JOIN {{ growing }} AS g ON g.id = c.parent AND g.root = c.root
{% endif %}
WHERE c.n_marked >= {{ min_count(floor, "z.n") }}

-- name: holders
-- All baskets that hold each itemset of a level, with or without a root.
-- In: level, lines, names[, holders of the level before]. Out: id, t.
{% from "audit/macros.sql" import named_lines %}
SELECT s.id, l.t
FROM (SELECT DISTINCT id, grp, parent, name FROM {{ level }}) AS s
JOIN {{ named_lines(lines, names) }} AS l ON l.name = s.name AND l.grp = s.grp
{% if holders %}
JOIN {{ holders }} AS h ON h.id = s.parent AND h.t = l.t
{% endif %}

-- name: rules
-- The rules of a level that hold. If any rule has a secret item, one with a single item on its right does,
-- so only those are tried.
-- In: level, holders, lines, names, sizes, criterion[, before: the level before]. Out: root, then the columns of `splits`.
{% from "macros.sql" import holds %}
{% from "audit/macros.sql" import named_lines %}
WITH single AS (
    SELECT grp, name, count(*) AS n FROM {{ named_lines(lines, names) }} AS l GROUP BY grp, name
), split AS (
    SELECT s.secret, s.root, s.grp, s.names AS x, s.root AS y, s.n_marked AS n_both, h.n AS n_x
    FROM {{ level }} AS s JOIN (SELECT id, count(*) AS n FROM {{ holders }} GROUP BY id) AS h ON h.id = s.id
    UNION ALL
{% if before %}
    SELECT s.secret, s.root, s.grp, array_sort(array_append(p.names, s.root)), s.y, s.n_marked, p.n_marked
    FROM (SELECT *, {{ sql.unnest("names") }} AS y FROM {{ level }}) AS s
    JOIN {{ before }} AS p ON p.root = s.root AND p.grp = s.grp AND p.names = {{ sql.filter("s.names", "other", "other <> s.y") }}
{% else %}
    SELECT s.secret, s.root, s.grp, {{ sql.list("s.root") }}, s.name, s.n_marked, r.n
    FROM {{ level }} AS s JOIN single AS r ON r.name = s.root AND r.grp = s.grp
{% endif %}
)
SELECT s.root, s.secret, s.x, {{ sql.list("s.y") }} AS y, s.n_both, s.n_x, y.n AS n_y, z.n AS n_baskets,
    FALSE AS own, TRUE AS directed, s.grp
FROM split AS s JOIN single AS y ON y.name = s.y AND y.grp = s.grp JOIN {{ sizes }} AS z ON z.grp = s.grp
WHERE {{ holds(criterion, "s.n_both", "s.n_x", "y.n", "z.n") }}

-- name: splits
-- In: rules. Out: the same without `root`, as rules.sql judges them.
SELECT secret, x, y, n_both, n_x, n_y, n_baskets, own, directed, grp FROM {{ rules }} AS r

-- name: growing
-- The itemsets whose root has no rule yet. The shortest rules are enough to show that an item is exposed.
-- In: level, rules. Out: the columns of `level`.
SELECT * FROM {{ level }} AS s WHERE NOT EXISTS (SELECT 1 FROM {{ rules }} AS r WHERE r.root = s.root AND r.grp = s.grp)
