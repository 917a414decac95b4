-- The result: rules with their names, cells and measures, best first.
-- In: cells, sides, names[, p_values], customers, grouped, labels, order (a measure), top, near, by_chance,
-- negative, significant (a level), fixed (the items of a target). Out: the columns that docs/mining.md lists.
{% from "mine/groups.sql" import group_order %}
{% from "mine/measures.sql" import measures %}
{% set size = "(" ~ sql.size("x.names") ~ " + " ~ sql.size("y.names") ~ ")" %}
{% set strength = "abs(r.a - r.chance) / sqrt(r.chance + 1)" %}
{% set best_first = {"p_value": "p.log_p", "strength": strength ~ " DESC"}.get(order, order ~ " DESC") ~ ", r.a DESC, x.place, y.place" %}
SELECT {{ "x.grp AS " ~ "group" | ident ~ ", " if grouped }}x.names AS antecedent, y.names AS consequent,
{% if labels %}
    x.labels AS antecedent_names, y.labels AS consequent_names,
{% endif %}
    r.n_both, r.n_x_only AS n_antecedent_only, r.n_y_only AS n_consequent_only, r.n_neither,
{{ measures() }}
{% if p_values %}
    , exp(p.log_p) AS p_value
{% endif %}
{% if near %}
    , least(r.a, r.d) / greatest(r.b, r.c, 1) AS closeness
{% endif %}
{% if negative %}
    , r.negative
{% endif %}
{% if by_chance %}
    , r.chance, r.n_lines
{% endif %}
{% if customers %}
    , r.n_customers
{% endif %}
FROM {{ cells }} AS r
JOIN {{ sides }} AS x ON x.id = r.x
JOIN {{ sides }} AS y ON y.id = r.y
{% if p_values %}
JOIN {{ p_values }} AS p ON p.a = r.a AND p.b = r.b AND p.c = r.c AND p.d = r.d
{% endif %}
{% if significant %}
JOIN (
    SELECT grp, count(*) AS n_items, count(*) OVER () AS n_groups FROM {{ names }} GROUP BY grp
) AS g ON g.grp = x.grp
-- Bonferroni by size: the shortest rules share half of alpha, the next a quarter, and so on, each share
-- divided among all the rules of that size that the items could form.
WHERE p.log_p <= ln({{ significant | literal }} / g.n_groups) - ({{ size }} - {{ fixed or 1 }}) * ln(2)
    - {{ sql.fold(sql.series(1, size ~ " - " ~ fixed), sql.cast(0, "double"), "total", "k", "total + ln((g.n_items - " ~ fixed ~ " + 1 - k) / k)") }}
    {{- " - ln(power(2, " ~ size ~ " - 1) - 1)" if not fixed }}
{% endif %}
{% if top and grouped %}
QUALIFY row_number() OVER (PARTITION BY x.grp ORDER BY {{ best_first }}) <= {{ top }}
{% endif %}
ORDER BY {{ group_order("x.grp") ~ ", " if grouped }}{{ best_first }}
{% if top and not grouped %}
LIMIT {{ top }}
{% endif %}
