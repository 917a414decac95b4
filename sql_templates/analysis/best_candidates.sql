-- The best items that each basket lacks. An item's score is the sum of its votes, plus a little for its popularity.
-- In: asked(basket, i), votes, items, top, n_best_sellers (candidates without a vote), popularity (an expression).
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
    SELECT c.basket, c.partner, i.n, i.name, c.weight + {{ popularity }} AS score
    FROM (SELECT basket, partner, sum(weight) AS weight FROM candidates GROUP BY basket, partner) AS c
    JOIN (SELECT *, n AS n_partner FROM {{ items }}) AS i ON i.i = c.partner
    WHERE NOT EXISTS (SELECT 1 FROM {{ asked }} AS s WHERE s.basket = c.basket AND s.i = c.partner)
)
-- A sum's last digits depend on the order of adding, so they do not get to break ties.
SELECT basket, partner, score,
    row_number() OVER (PARTITION BY basket ORDER BY CAST(score AS FLOAT) DESC, n DESC, name) AS rank
FROM scored
QUALIFY rank <= {{ top }}
