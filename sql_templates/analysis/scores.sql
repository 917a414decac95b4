-- The result: the saved rules in their order, each with a row for every group.
-- In: rules(place, x, y, negative), named(id, names, labels), labelled, cells, groups, columns (the optional ones
--     wanted), p_values or none, customers or none, links or none, changes or none, changed_only.
-- Out: the columns of mined rules, then those of `changes`.
{% from "mine/measures.sql" import MEASURES %}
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
