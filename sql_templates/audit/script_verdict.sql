-- A script's verdict: a row for each rule that was recounted and, where links count, for each listed pair.
-- In: rules, links (either may be missing).
-- Out: secret, antecedent, consequent, the four cells, excess, exposed[, test, chance, p_value].
{% if rules %}
SELECT secret, antecedent, consequent, n_both, n_antecedent_only, n_consequent_only, n_neither, excess, exposed
    {% if links %}
    , 'rule' AS test, {{ sql.cast("NULL", "double") }} AS chance, {{ sql.cast("NULL", "double") }} AS p_value
    {% endif %}
FROM {{ rules }} AS r
{{ "UNION ALL" if links }}
{% endif %}
{% if links %}
SELECT secret, {{ sql.list("item") }} AS antecedent, {{ sql.list("partner") }} AS consequent, n_both,
    n_a - n_both AS n_antecedent_only, n_b - n_both AS n_consequent_only, n_baskets - n_a - n_b + n_both AS n_neither,
    {{ sql.cast("NULL", "bigint") }} AS excess, p_value <= threshold AS exposed, 'link' AS test, chance, p_value
FROM {{ links }} AS l
{% endif %}
ORDER BY exposed DESC, secret, antecedent, consequent
