-- What each name in a secret stands for: itself, and for a category each of its items too.
-- In: terms(a, b, checked), names[, members]. Out: term, item.
WITH term AS (
    SELECT a AS term FROM {{ terms }} AS t WHERE checked UNION SELECT b FROM {{ terms }} AS t WHERE checked
)
SELECT t.term, n.item FROM term AS t JOIN {{ names }} AS n ON n.name = t.term
{% if members %}
UNION ALL
SELECT t.term, n.item FROM term AS t JOIN {{ members }} AS m ON m.category = t.term JOIN {{ names }} AS n ON n.name = m.name
{% endif %}
