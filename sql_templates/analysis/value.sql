{# Give each rule the money of its itemset. #}
{% from "macros.sql" import together %}
{% from "mine/groups.sql" import group_order %}

-- name: rule_itemsets
-- The distinct itemsets of some rules, both sides together.
-- In: rules(antecedent, consequent[, group]), grouped. Out: id, names, grp.
SELECT {{ sql.row_id() }} AS id, names, grp
FROM (
    SELECT DISTINCT {{ together("antecedent", "consequent") }} AS names, {{ "group" | ident if grouped else "''" }} AS grp
    FROM {{ rules }} AS r
) AS s

-- name: valued_rules
-- Rules with their money, in their own order or else by one of the two new columns.
-- In: rules(place, ...), named(id, names, grp), values(named, value, item_value), grouped, sort, top.
-- Out: the rules' columns, value, item_value.
{% set group = "r." ~ "group" | ident %}
{% set order = ("coalesce(v." ~ sort ~ ", 0) DESC, " if sort else "") ~ "r.place" %}
SELECT r.* EXCEPT (place),
    coalesce(v.value, 0) AS value, coalesce(v.item_value, 0) AS item_value
FROM {{ rules }} AS r
JOIN {{ named }} AS s ON s.names = {{ together("r.antecedent", "r.consequent") }}{{ " AND s.grp = " ~ group if grouped }}
LEFT JOIN {{ values }} AS v ON v.named = s.id
{% if top %}
QUALIFY row_number() OVER ({{ "PARTITION BY " ~ group ~ " " if grouped }}ORDER BY {{ order }}) <= {{ top }}
{% endif %}
ORDER BY {{ group_order(group) ~ ", " if grouped and sort }}{{ order }}
