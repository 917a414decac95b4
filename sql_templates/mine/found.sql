{# The forms in which searches return rules and itemsets, and the filters on them. #}
{% from "macros.sql" import contains_any, holds, slot, together %}

-- name: no_rules
-- An empty table of rules.
-- Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{{ sql.values({"x": "ints", "y": "ints", "n_both": "bigint", "n_x": "bigint", "n_y": "bigint", "grp": "text", "n_baskets": "bigint"}, []) }}

-- name: containing
-- The rules that contain one of some itemsets.
-- In: rules[, containing]. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
SELECT x, y, n_both, n_x, n_y, grp, n_baskets
FROM {{ rules }} AS r
WHERE {{ contains_any(together("r.x", "r.y"), containing) }}

-- name: rule_sides
-- The distinct sides of some rules, with ids.
-- In: rules(x, y, n_x, n_y, grp, n_baskets). Out: id, items, n, grp, n_baskets.
SELECT {{ sql.small_id() }} AS id, * FROM (
    SELECT x AS items, n_x AS n, grp, n_baskets FROM {{ rules }} AS r
    UNION
    SELECT y AS items, n_y AS n, grp, n_baskets FROM {{ rules }} AS r
) AS s

-- name: number_rules
-- Rules with ids for sides, in place of lists of items.
-- In: rules(x, y, n_both), sides. Out: x, y, n_both.
SELECT x.id AS x, y.id AS y, r.n_both
FROM {{ rules }} AS r
JOIN {{ sides }} AS x ON x.items = r.x
JOIN {{ sides }} AS y ON y.items = r.y

-- name: list_rules
-- Rules with lists of items for sides, in place of ids.
-- In: splits, sides. Out: x, y, n_both, n_x, n_y, grp, n_baskets, items (both sides together).
SELECT x.items AS x, y.items AS y, r.n_both, x.n AS n_x, y.n AS n_y, x.grp, x.n_baskets,
    {{ together("x.items", "y.items") }} AS items
FROM {{ splits }} AS r
JOIN {{ sides }} AS x ON x.id = r.x
JOIN {{ sides }} AS y ON y.id = r.y

-- name: holding_splits
-- The splits that are rules, a symmetric one in just one direction. With no criterion, every split once.
-- In: splits(x, y, n_both), sides, criterion. Out: x, y, n_both.
SELECT s.x, s.y, s.n_both
FROM {{ splits }} AS s
JOIN {{ sides }} AS x ON x.id = s.x
JOIN {{ sides }} AS y ON y.id = s.y
WHERE {{ holds(criterion, "s.n_both", "x.n", "y.n", "x.n_baskets") if criterion else "TRUE" }}
{% if not criterion or criterion.symmetric %}
    AND s.x < s.y
{% endif %}

-- name: each_once
-- Itemsets that several roots may have led to, each once.
-- In: itemsets, max_size. Out: items, n, grp, n_baskets.
SELECT DISTINCT items, n, grp, n_baskets FROM {{ itemsets }} AS s
{% if max_size %}
WHERE {{ sql.size("items") }} <= {{ max_size }}
{% endif %}

-- name: given
-- The rules whose left side holds some items.
-- In: splits(x, y, n_both), sides, given(items). Out: x, y, n_both.
SELECT x, y, n_both FROM {{ splits }} AS r
WHERE x IN (SELECT id FROM {{ sides }} AS s WHERE {{ contains_any("s.items", given) }})

-- name: within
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

-- name: minimal
-- The rules with no shorter rule inside them{{ " of at least their confidence" if not criterion.symmetric }}.
-- In: splits, sides, shorter (the splits that hold), within, criterion. Out: x, y, n_both.
WITH holding AS (
    SELECT {{ slot("x", "y") }} AS pair, n_both FROM {{ shorter }} AS s
{% if criterion.symmetric %}
    UNION ALL SELECT {{ slot("y", "x") }} AS pair, n_both FROM {{ shorter }} AS s
{% endif %}
)
SELECT x, y, n_both FROM {{ splits }}
WHERE {{ slot("x", "y") }} NOT IN (
    SELECT {{ slot("r.x", "r.y") }}
    FROM {{ splits }} AS r
    JOIN {{ sides }} AS own ON own.id = r.x
    JOIN {{ within }} AS x ON x.side = r.x
    JOIN {{ within }} AS y ON y.side = r.y
    JOIN holding AS h ON h.pair = {{ slot("x.part", "y.part") }}
    WHERE (x.smaller OR y.smaller){{ " AND h.n_both * own.n >= r.n_both * x.n" if not criterion.symmetric }}
)
