-- Rules with their money, in their own order or else by one of the two new columns.
-- In: rules(place, ...), named(id, names, grp), values(named, value, item_value), grouped, sort, top.
-- Out: the rules' columns, value, item_value.
{% from "macros.sql" import together %}
{% from "mine/groups.sql" import group_order %}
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
