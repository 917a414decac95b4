-- The result: itemsets, commonest first.
-- In: sides, grouped, labels, top. Out: [group, ]items[, names], count, support.
{% from "mine/groups.sql" import group_order %}
SELECT {{ "grp AS " ~ "group" | ident ~ ", " if grouped }}names AS items{{ ", labels AS names" if labels }},
    n AS {{ "count" | ident }}, n / n_baskets AS support
FROM {{ sides }} AS s
{% if top and grouped %}
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY n DESC, {{ sql.size("s.names") }}, s.names) <= {{ top }}
{% endif %}
ORDER BY {{ group_order("grp") ~ ", " if grouped }}n DESC, {{ sql.size("s.names") }}, s.names
{% if top and not grouped %}
LIMIT {{ top }}
{% endif %}
