{# Recount saved rules on other data, and test whether they differ between its groups. #}
{% from "mine/groups.sql" import group_order %}
{% from "macros.sql" import item_key %}
{% from "mine/measures.sql" import MEASURES %}

-- name: groups
-- Each group's size and its place in a listing.
-- In: baskets(grp). Out: grp, n_baskets, place.
SELECT grp, count(*) AS n_baskets, row_number() OVER (ORDER BY {{ group_order("grp") }}) AS place
FROM {{ baskets }} AS b
GROUP BY grp

-- name: itemset_ids
-- Itemsets given by name as item ids, in each group that has all their items.
-- In: named(id, names[, grp]), items(i, grp, name), spelling, in_own_group. Out: id, named, grp, items.
SELECT {{ sql.row_id() }} AS id, named, grp, items
FROM (
    SELECT s.id AS named, i.grp, array_sort(array_agg(i.i)) AS items
    FROM (
        SELECT id, {{ "grp, " if in_own_group }}{{ sql.size("names") }} AS size, {{ sql.unnest("names") }} AS name
        FROM {{ named }} AS s
    ) AS s
    JOIN {{ items }} AS i ON {{ item_key("i.name", spelling) }} = {{ item_key("s.name", spelling) }}
        {{- " AND i.grp = s.grp" if in_own_group }}
    GROUP BY s.id, s.size, i.grp
    HAVING count(*) = s.size
) AS s

-- name: unknown_names
-- How many of the items that some itemsets name are not in the data, and one of them.
-- In: named(names), items(name), spelling. Out: n_named, n_unknown, example.
SELECT count(*) AS n_named, count(*) - count(i.key) AS n_unknown, min(CASE WHEN i.key IS NULL THEN s.name END) AS example
FROM (SELECT DISTINCT name FROM (SELECT {{ sql.unnest("names") }} AS name FROM {{ named }} AS s) AS s) AS s
LEFT JOIN (SELECT DISTINCT {{ item_key("name", spelling) }} AS key FROM {{ items }}) AS i
    ON i.key = {{ item_key("s.name", spelling) }}

-- name: cells
-- The four cells of each saved rule in each group. An itemset with no count there is in none of its baskets.
-- a, b, c and d are the cells that measures use: for X => not Y, those of X and "not Y".
-- In: rules(place, x, y, xy, negative), itemsets(id, named, grp), counts(id, n), groups.
-- Out: place, grp, n_both, n_x_only, n_y_only, n_neither, a, b, c, d.
WITH counted AS (
    SELECT s.named, s.grp, c.n FROM {{ itemsets }} AS s JOIN {{ counts }} AS c ON c.id = s.id
), cells AS (
    SELECT r.place, r.negative, g.grp, coalesce(xy.n, 0) AS n_both,
        coalesce(x.n, 0) - coalesce(xy.n, 0) AS n_x_only, coalesce(y.n, 0) - coalesce(xy.n, 0) AS n_y_only,
        g.n_baskets - coalesce(x.n, 0) - coalesce(y.n, 0) + coalesce(xy.n, 0) AS n_neither
    FROM {{ rules }} AS r
    CROSS JOIN {{ groups }} AS g
    {% for side in ["x", "y", "xy"] %}
    LEFT JOIN counted AS {{ side }} ON {{ side }}.named = r.{{ side }} AND {{ side }}.grp = g.grp
    {% endfor %}
)
SELECT place, grp, n_both, n_x_only, n_y_only, n_neither,
{% for cell, plain, negated in [("a", "n_both", "n_x_only"), ("b", "n_x_only", "n_both"), ("c", "n_y_only", "n_neither"), ("d", "n_neither", "n_y_only")] %}
    CASE WHEN negative THEN {{ negated }} ELSE {{ plain }} END AS {{ cell }}{{ "," if not loop.last }}
{% endfor %}
FROM cells

-- name: splits
-- The saved rules in each group that has the items of their left side. y is NULL where it lacks one of the right side's.
-- In: rules(place, x, y, negative), itemsets(id, named, grp). Out: place, grp, negative, x, y (ids in itemsets).
SELECT r.place, x.grp, r.negative, x.id AS x, y.id AS y
FROM {{ rules }} AS r
JOIN {{ itemsets }} AS x ON x.named = r.x
LEFT JOIN {{ itemsets }} AS y ON y.named = r.y AND y.grp = x.grp

-- name: pairs
-- Saved links as pairs of item ids, where a group has both items.
-- In: splits, itemsets(id, items), cells. Out: id, place, grp, x, y, n_both.
SELECT {{ sql.row_id() }} AS id, s.place, s.grp, {{ sql.at("x.items", 1) }} AS x, {{ sql.at("y.items", 1) }} AS y, c.n_both
FROM {{ splits }} AS s
JOIN {{ itemsets }} AS x ON x.id = s.x
JOIN {{ itemsets }} AS y ON y.id = s.y
JOIN {{ cells }} AS c ON c.place = s.place AND c.grp = s.grp

-- name: links
-- The link test's result for each of those.
-- In: pairs, tested(x, y, chance, holds). Out: place, grp, chance, holds.
SELECT p.place, p.grp, t.chance, t.holds FROM {{ pairs }} AS p JOIN {{ tested }} AS t ON t.x = p.x AND t.y = p.y

-- name: comparisons
-- For each rule and group, a two-by-two table that sets its confidence there against the baseline's: the baskets
-- with X where the rule is right and wrong. The baseline is one group, or else all the other groups together.
-- The row with the higher confidence goes first, so that a one-sided test looks in the direction of the change.
-- In: cells(place, grp, a, b), baseline. Out: place, grp, baseline_confidence, change, a, b, c, d.
{% set higher = sql.cast("right_here", "wide") ~ " * wrong_there >= " ~ sql.cast("right_there", "wide") ~ " * wrong_here" %}
SELECT place, grp, right_there / (right_there + wrong_there) AS baseline_confidence,
    right_here / (right_here + wrong_here) - right_there / (right_there + wrong_there) AS change,
{% for cell, up, down in [("a", "right_here", "right_there"), ("b", "wrong_here", "wrong_there"), ("c", "right_there", "right_here"), ("d", "wrong_there", "wrong_here")] %}
    CASE WHEN {{ higher }} THEN {{ up }} ELSE {{ down }} END AS {{ cell }}{{ "," if not loop.last }}
{% endfor %}
FROM (
    SELECT r.place, r.grp, r.a AS right_here, r.b AS wrong_here,
        t.a{{ " - r.a" if baseline is none }} AS right_there, t.b{{ " - r.b" if baseline is none }} AS wrong_there
    FROM {{ cells }} AS r
    JOIN (
        SELECT place, {{ sql.cast("sum(a)", "bigint") }} AS a, {{ sql.cast("sum(b)", "bigint") }} AS b
        FROM {{ cells }} AS r{{ " WHERE grp = " ~ baseline | literal if baseline is not none }}
        GROUP BY place
    ) AS t ON t.place = r.place
    {% if baseline is not none %}
    WHERE r.grp <> {{ baseline | literal }}
    {% endif %}
) AS r
WHERE right_here + wrong_here > 0 AND right_there + wrong_there > 0

-- name: changes
-- Whether each change is beyond chance: Fisher's test, doubled to look both ways, with Bonferroni's correction.
-- Where only two groups are set against each other, their two rows are one test.
-- In: comparisons, p_values(a, b, c, d, log_p), alpha, mutual (each group is in the others' baseline).
-- Out: place, grp, baseline_confidence, change, change_p_value, beyond_chance.
WITH tests AS (
    SELECT sum({{ "CASE WHEN n = 2 THEN 1 ELSE n END" if mutual else "n" }}) AS n_tests
    FROM (SELECT count(*) AS n FROM {{ comparisons }} AS r GROUP BY place) AS r
)
SELECT r.place, r.grp, r.baseline_confidence, r.change, least(1, 2 * exp(p.log_p)) AS change_p_value,
    2 * exp(p.log_p) * t.n_tests <= {{ alpha | literal }} AS beyond_chance
FROM {{ comparisons }} AS r
JOIN {{ p_values }} AS p ON p.a = r.a AND p.b = r.b AND p.c = r.c AND p.d = r.d
CROSS JOIN tests AS t

-- name: scores
-- The result: the saved rules in their order, each with a row for every group.
-- In: rules(place, x, y, negative), named(id, names, labels), labelled, cells, groups, columns (the optional ones
--     wanted), p_values or none, customers or none, links or none, changes or none, changed_only.
-- Out: the columns of mined rules, then those of `changes`.
SELECT {{ "r.grp AS " ~ "group" | ident ~ ", " if changes }}x.names AS antecedent, y.names AS consequent,
{% if labelled %}
    x.labels AS antecedent_names, y.labels AS consequent_names,
{% endif %}
    r.n_both, r.n_x_only AS n_antecedent_only, r.n_y_only AS n_consequent_only, r.n_neither
{% for name, formula in MEASURES.items() %}
    , {{ "CASE WHEN r.a + r.b > 0 THEN " ~ formula ~ " END" if name == "conviction" else formula }} AS {{ name }}
{% endfor %}
{% if p_values %}
    , exp(p.log_p) AS p_value
{% endif %}
{% if "closeness" in columns %}
    , least(r.a, r.d) / greatest(r.b, r.c, 1) AS closeness
{% endif %}
{% if "negative" in columns %}
    , s.negative
{% endif %}
{% if links %}
    , coalesce(k.chance, 0) AS chance, coalesce(k.holds, FALSE) AS holds
{% endif %}
{% if customers %}
    , coalesce(u.n_customers, 0) AS n_customers
{% endif %}
{% if changes %}
    , m.baseline_confidence, m.change, m.change_p_value, coalesce(m.beyond_chance, FALSE) AS beyond_chance
{% endif %}
FROM {{ cells }} AS r
JOIN {{ rules }} AS s ON s.place = r.place
JOIN {{ named }} AS x ON x.id = s.x
JOIN {{ named }} AS y ON y.id = s.y
JOIN {{ groups }} AS g ON g.grp = r.grp
{% if p_values %}
JOIN {{ p_values }} AS p ON p.a = r.a AND p.b = r.b AND p.c = r.c AND p.d = r.d
{% endif %}
{% if links %}
LEFT JOIN {{ links }} AS k ON k.place = r.place AND k.grp = r.grp
{% endif %}
{% if customers %}
LEFT JOIN {{ customers }} AS u ON u.place = r.place AND u.grp = r.grp
{% endif %}
{% if changes %}
LEFT JOIN {{ changes }} AS m ON m.place = r.place AND m.grp = r.grp
{% endif %}
{% if changed_only %}
WHERE r.place IN (SELECT place FROM {{ changes }} AS m WHERE beyond_chance)
{% endif %}
ORDER BY r.place, g.place
