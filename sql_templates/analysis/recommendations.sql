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
