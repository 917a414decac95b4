-- The items that each name of a policy stands for: itself, or the items of its category.
-- In: terms (names), items(i, name, n), spelling[, members]. Out: term, i, name, n, is_member.
{% from "macros.sql" import item_key %}
WITH term AS (
    SELECT term, {{ item_key("term", spelling) }} AS name FROM (SELECT {{ sql.unnest(terms | literal) }} AS term) AS t
)
SELECT t.term, i.i, i.name, i.n, FALSE AS is_member FROM term AS t JOIN {{ items }} AS i ON {{ item_key("i.name", spelling) }} = t.name
{% if members %}
UNION ALL
SELECT t.term, i.i, i.name, i.n, TRUE
FROM term AS t JOIN {{ members }} AS m ON m.category = t.name JOIN {{ items }} AS i ON {{ item_key("i.name", spelling) }} = m.name
{% endif %}
