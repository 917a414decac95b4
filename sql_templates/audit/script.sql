{# What a standalone script adds to the recount: it stops at an unknown name, stores a verdict, and fails on it. #}
{% from "macros.sql" import item_name %}

-- name: known_names
-- Every name that a secret may use: the data's items, the catalogue's, and the categories that have items.
-- In: names, spelling[, catalogue][, members]. Out: name.
SELECT name FROM {{ names }} AS n
{% if catalogue %}
UNION ALL SELECT {{ item_name(catalogue.key.name | ident, spelling) }} FROM {{ catalogue.table }} AS c
{% endif %}
{% if members %}
UNION ALL SELECT category FROM {{ members }} AS m
{% endif %}

-- name: verdict
-- A row for each rule that was recounted and, where links count, for each listed pair.
-- In: rules, links (either may be missing), shows_at, joiner (between the names of a side).
-- Out: secret, antecedent, consequent, the four cells, excess, exposed[, test, chance, p_value, shows_at].
{% if rules %}
SELECT secret, antecedent, consequent, n_both, n_antecedent_only, n_consequent_only, n_neither, excess, exposed
    {% if links %}
    , 'rule' AS test, {{ sql.cast("NULL", "double") }} AS chance, {{ sql.cast("NULL", "double") }} AS p_value, {{ sql.cast("NULL", "bigint") }} AS shows_at
    {% endif %}
FROM {{ rules }} AS r
{{ "UNION ALL" if links }}
{% endif %}
{% if links %}
SELECT l.secret, {{ sql.split("item", joiner | literal) }} AS antecedent, {{ sql.split("partner", joiner | literal) }} AS consequent, n_both,
    n_a - n_both AS n_antecedent_only, n_b - n_both AS n_consequent_only, n_baskets - n_a - n_b + n_both AS n_neither,
    {{ sql.cast("NULL", "bigint") }} AS excess, linked OR apart AS exposed, 'link' AS test, chance, p_value, s.shows_at
FROM {{ links }} AS l
LEFT JOIN {{ shows_at }} AS s ON s.secret = l.secret AND s.a = l.a AND s.b = l.b
{% endif %}
ORDER BY exposed DESC, secret, antecedent, consequent

-- name: require_hidden
-- Fail if anything is exposed.
-- In: verdict. Out: hidden.
SELECT CASE WHEN count(*) > 0 THEN {{ sql.fail("count(*) || ' links, rules or itemsets are exposed.'") }} END IS NULL AS hidden
FROM {{ verdict }} AS v
WHERE exposed
