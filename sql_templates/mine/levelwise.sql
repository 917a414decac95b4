{# The paper's Algorithm 1, step by step. #}
{% from "macros.sql" import scd_of_cells, together %}

-- name: candidate_join
-- Algorithm 1, step 2: the candidates of k + 1 items are the unions of two coherent k-itemsets that share k - 1.
-- Bread,Cheese and Bread,Coffee give Bread,Cheese,Coffee.
-- In: subsets(whole, item, items): each coherent itemset, less one item. Out: items.
WITH shared AS {{ subsets }}
SELECT DISTINCT array_sort(array_append(a.whole, b.item)) AS items
FROM shared AS a JOIN shared AS b ON b.items = a.items
WHERE a.item < b.item

-- name: candidate_splits
-- Every way to split each candidate into two sides. The bits of a number pick X; the last item is always in Y.
-- In: candidates(items), size. Out: whole, x, y.
{% set picked = "(" ~ sql.shifted("mask", sql.cast("array_position(items, item)", "int") ~ " - 1") ~ " & 1)" %}
SELECT items AS whole, {{ sql.filter("items", "item", picked ~ " = 1") }} AS x, {{ sql.filter("items", "item", picked ~ " = 0") }} AS y
FROM (SELECT items, {{ sql.unnest(sql.series(1, 2 ** (size - 1) - 1)) }} AS mask FROM {{ candidates }} AS c) AS c

-- name: split_sides
-- The sides of some splits, as itemsets to count.
-- In: splits(x, y). Out: items.
SELECT x AS items FROM {{ splits }} AS s UNION SELECT y AS items FROM {{ splits }} AS s

-- name: prequalify
-- Algorithm 1, step 3: keep the splits whose sides' supports are within a factor of two. A coherent rule has more
-- than half of each side's baskets in common, so no other split can be one, and the joint count is not needed yet.
-- In: splits(whole, x, y), supports(items, n, grp, n_baskets). Out: items, x, y, n_x, n_y, grp, n_baskets.
SELECT s.whole AS items, s.x, s.y, x.n AS n_x, y.n AS n_y, x.grp, x.n_baskets
FROM {{ splits }} AS s
JOIN {{ supports }} AS x ON x.items = s.x
JOIN {{ supports }} AS y ON y.items = s.y
WHERE greatest(x.n, y.n) < 2 * least(x.n, y.n)

-- name: cardinality_counts
-- The four set cardinalities of each prequalified split, from the supports of its sides and of the whole.
-- In: splits (from the step prequalify), joint(items, n). Out: their columns, n_both, n_x_only, n_y_only, n_neither.
SELECT s.*, j.n AS n_both, s.n_x - j.n AS n_x_only, s.n_y - j.n AS n_y_only, s.n_baskets - s.n_x - s.n_y + j.n AS n_neither
FROM {{ splits }} AS s JOIN {{ joint }} AS j ON j.items = s.items

-- name: coherent_filter
-- Algorithm 1, step 4: `both` and `neither` must each exceed `X only` and `Y only`. That is, the SCD is over 0.
-- In: cells (from the step cardinality_counts), min_count. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
SELECT x, y, n_both, n_x, n_y, grp, n_baskets
FROM {{ cells }} AS c
WHERE {{ scd_of_cells("n_both", "n_x_only", "n_y_only", "n_neither") }} > 0 AND n_both >= {{ min_count }}

-- name: rule_itemsets
-- Algorithm 1, step 5: the coherent itemsets are those with a coherent split.
-- In: rules(x, y). Out: items, each itemset once.
SELECT DISTINCT {{ together("x", "y") }} AS items FROM {{ rules }} AS r

-- name: level_counts
-- What one level of Algorithm 1 tried and found.
-- In: candidates, prequalified (splits), coherent (itemsets), rules. Out: how many itemsets each holds, and the rules.
SELECT (SELECT count(*) FROM {{ candidates }} AS c), (SELECT count(DISTINCT items) FROM {{ prequalified }} AS p),
    (SELECT count(*) FROM {{ coherent }} AS c), (SELECT count(*) FROM {{ rules }} AS r)

-- name: pair_counts
-- All pairs of items, and those whose supports are within a factor of two, without listing them.
-- In: items. Out: candidates, prequalified.
WITH supports AS (
    SELECT grp, n, count(*) AS items FROM {{ items }} GROUP BY grp, n
), paired AS (
    SELECT b.n < 2 * a.n AS within_band,
        CASE WHEN a.n = b.n THEN {{ sql.div("a.items * (a.items - 1)", 2) }} ELSE a.items * b.items END AS pairs
    FROM supports AS a JOIN supports AS b ON b.grp = a.grp
    WHERE a.n <= b.n
)
SELECT coalesce(sum(pairs), 0) AS candidates, coalesce(sum(CASE WHEN within_band THEN pairs END), 0) AS prequalified
FROM paired
