-- A row for each item of each rule.
-- In: rules(place, antecedent, consequent, ...), grouped, labelled. Out: place, grp, item, label.
{% set items = "flatten(" ~ sql.list("antecedent", "consequent") ~ ")" %}
SELECT place, grp, item, {{ sql.at("labels", sql.cast("k + 1", "int")) if labelled else "item" }} AS label
FROM (
    SELECT place, {{ "group" | ident if grouped else "''" }} AS grp, {{ sql.numbered_unnest(items, "k", "item") }}
    {% if labelled %}
        , flatten({{ sql.list("antecedent_names", "consequent_names") }}) AS labels
    {% endif %}
    FROM {{ rules }} AS r
) AS m
