{# The pairs that miss coherence most narrowly. #}
{% from "macros.sql" import contains_any, scd %}
-- name: pairs
-- The counted pairs, as rules between item ids.
-- In: nodes(root, item, n). Out: x, y, n_both.
SELECT root AS x, item AS y, n AS n_both FROM {{ nodes }} AS p

-- name: nearest
-- The pairs that are not coherent, by min(both, neither) / max(X only, Y only): the first few of each group.
-- In: pairs, items, how_many, grouped[, containing]. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% set order = "least(p.n_both, a.n_baskets - a.n - b.n + p.n_both) / greatest(a.n - p.n_both, b.n - p.n_both, 1) DESC, p.n_both DESC, a.i, b.i" %}
SELECT p.x, p.y, p.n_both, a.n AS n_x, b.n AS n_y, a.grp, a.n_baskets
FROM {{ pairs }} AS p
JOIN {{ items }} AS a ON a.i = p.x
JOIN {{ items }} AS b ON b.i = p.y
WHERE {{ scd("p.n_both", "a.n", "b.n", "a.n_baskets") }} <= 0 AND {{ contains_any(sql.list("a.i", "b.i"), containing) }}
{% if grouped %}
QUALIFY row_number() OVER (PARTITION BY a.grp ORDER BY {{ order }}) <= {{ how_many }}
{% else %}
ORDER BY {{ order }}
LIMIT {{ how_many }}
{% endif %}

-- name: short
-- How many groups have too few pairs with enough customers, and may have more further down.
-- In: first (the pairs tried), tried (how many of each group), best, wanted. Out: the count.
SELECT count(*)
FROM (SELECT grp FROM {{ first }} AS p GROUP BY grp HAVING count(*) = {{ tried }}) AS g
WHERE grp NOT IN (SELECT grp FROM {{ best }} AS p GROUP BY grp HAVING count(*) = {{ wanted }})

-- name: rules
-- The pairs, with lists for sides.
-- In: pairs. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
SELECT {{ sql.list("x") }} AS x, {{ sql.list("y") }} AS y, n_both, n_x, n_y, grp, n_baskets FROM {{ pairs }} AS p
