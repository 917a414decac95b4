{# Recommend items: each item of a basket votes for its partners, and the votes are added up. #}
{% from "macros.sql" import where_slice %}

{# Cosine alone overrates rare partners, and confidence alone best sellers, so a vote is a product of the two. The
   confidence is a wary one: half of the baskets that chance would give are taken off, and ten misses are added.
   The constants here and below were chosen on held-out baskets; benchmarks/hit_rate.py measures them. #}
{% macro vote(by_cosine) -%}
{{ "cosine" if by_cosine else "power(cosine, 1.5) * power((n_both - n_item * n_partner / n_baskets / 2) / (n_item + 10), 2)" }}
{%- endmacro %}

{# Added once to a candidate's votes: too little to outweigh a good rule, but enough for a best seller to beat a poor one. #}
{% macro popularity(by_cosine) -%}
{{ "0" if by_cosine else "0.4 * power(n_partner / n_baskets, 3.5)" }}
{%- endmacro %}

-- name: each_item
-- Every item as a basket of its own, in the order of the names.
-- In: items. Out: basket, i.
SELECT row_number() OVER (ORDER BY name) AS basket, i FROM {{ items }} AS i

-- name: pair_rows
-- How many rows `pairs` would group: for each line of an asked item, the lines of its basket.
-- In: lines(t, i), asked(i). Out: the count.
SELECT coalesce(sum(n_asked * n), 0)
FROM (
    SELECT count(*) AS n, count(s.i) AS n_asked
    FROM {{ lines }} AS l LEFT JOIN (SELECT DISTINCT i FROM {{ asked }} AS s) AS s ON s.i = l.i
    GROUP BY l.t
) AS b

-- name: pairs
-- Every item that shares a basket with one of the asked items.
-- In: lines(t, i), items, asked(i), slice, above_chance (only those with a lift over 1).
-- Out: item, partner, n_both, n_item, n_partner, n_baskets.
SELECT p.item, p.partner, p.n_both, a.n AS n_item, b.n AS n_partner, a.n_baskets
FROM (
    SELECT a.i AS item, b.i AS partner, count(*) AS n_both
    FROM (SELECT t, i FROM {{ lines }} AS l WHERE i IN (SELECT i FROM {{ asked }} AS s {{ where_slice("i", slice) }})) AS a
    JOIN {{ lines }} AS b ON b.t = a.t
    GROUP BY a.i, b.i
) AS p
JOIN {{ items }} AS a ON a.i = p.item
JOIN {{ items }} AS b ON b.i = p.partner
WHERE p.item <> p.partner
{% if above_chance %}
    AND p.n_both * a.n_baskets > a.n * b.n
{% endif %}

-- name: worth
{# An expression, not a SELECT. In: by_cosine. Out: what an item's partners are ranked by. #}
{{ vote(by_cosine) }} + {{ popularity(by_cosine) }}

-- name: votes
-- Each item votes for its best partners only.
-- In: ranked (from counting/ranked_partners), by_cosine, most. Out: item, partner, n_both, n_item, cosine, weight.
SELECT item, partner, n_both, n_item, cosine, {{ vote(by_cosine) }} AS weight FROM {{ ranked }} AS p WHERE place <= {{ most }}

-- name: best_candidates
-- The best items that each basket lacks. An item's score is the sum of its votes, plus a little for its popularity.
-- In: asked(basket, i), votes, items, top, n_best_sellers (candidates without a vote), by_cosine.
-- Out: basket, partner, score, rank.
WITH candidates AS (
    SELECT s.basket, v.partner, v.weight FROM {{ asked }} AS s JOIN {{ votes }} AS v ON v.item = s.i
    {% if n_best_sellers %}
    UNION ALL
    SELECT s.basket, b.i, 0
    FROM (SELECT DISTINCT basket FROM {{ asked }} AS s) AS s
    CROSS JOIN (SELECT i FROM {{ items }} AS i ORDER BY n DESC, name LIMIT {{ n_best_sellers }}) AS b
    {% endif %}
), scored AS (
    SELECT c.basket, c.partner, i.n, i.name, c.weight + {{ popularity(by_cosine) }} AS score
    FROM (SELECT basket, partner, sum(weight) AS weight FROM candidates GROUP BY basket, partner) AS c
    JOIN (SELECT *, n AS n_partner FROM {{ items }}) AS i ON i.i = c.partner
    WHERE NOT EXISTS (SELECT 1 FROM {{ asked }} AS s WHERE s.basket = c.basket AND s.i = c.partner)
)
-- A sum's last digits depend on the order of adding, so they do not get to break ties.
SELECT basket, partner, score,
    row_number() OVER (PARTITION BY basket ORDER BY CAST(score AS FLOAT) DESC, n DESC, name) AS rank
FROM scored
QUALIFY rank <= {{ top }}

-- name: recommendations
-- The result: each recommended item with the rule that gave it the heaviest vote. Without a vote, the left side is empty.
-- In: best(basket, partner, score, rank), asked(basket, i), votes, items, labels(name, label) or none, numbered.
-- Out: [basket, ]rank, item[, name], score, antecedent, consequent[, antecedent_names], n_both, and the rule's measures.
{% macro side(text) -%}
{{ sql.filter(sql.list(text), "entry", "entry IS NOT NULL") }}
{%- endmacro %}
WITH reasons AS (
    SELECT b.basket, b.partner, i.name, v.n_both, v.n_item, v.cosine
    FROM {{ best }} AS b
    JOIN {{ asked }} AS s ON s.basket = b.basket
    JOIN {{ votes }} AS v ON v.item = s.i AND v.partner = b.partner
    JOIN {{ items }} AS i ON i.i = v.item
    QUALIFY row_number() OVER (PARTITION BY b.basket, b.partner ORDER BY v.weight DESC, i.name) = 1
)
SELECT {{ "b.basket, " if numbered }}b.rank, i.name AS item, {{ "coalesce(l.label, i.name) AS name, " if labels }}b.score,
    {{ side("r.name") }} AS antecedent, {{ sql.list("i.name") }} AS consequent,
{% if labels %}
    {{ side("coalesce(m.label, r.name)") }} AS antecedent_names,
{% endif %}
    coalesce(r.n_both, i.n) AS n_both, coalesce(r.n_both, i.n) / i.n_baskets AS support,
    coalesce(r.n_both / r.n_item, i.n / i.n_baskets) AS confidence,
    coalesce(r.n_both / r.n_item * i.n_baskets / i.n, 1) AS lift, r.cosine
FROM {{ best }} AS b
JOIN {{ items }} AS i ON i.i = b.partner
LEFT JOIN reasons AS r ON r.basket = b.basket AND r.partner = b.partner
{% if labels %}
LEFT JOIN {{ labels }} AS l ON l.name = i.name
LEFT JOIN {{ labels }} AS m ON m.name = r.name
{% endif %}
ORDER BY b.basket, b.rank
