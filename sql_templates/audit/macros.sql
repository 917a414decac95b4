{# Baskets are of like length when they are in one band. Each band is 30% wider than the one before. #}
{% macro band(length) -%}
{{ sql.cast("floor(ln(greatest(" ~ length ~ ", 0.5)) / ln(1.3))", "int") }}
{%- endmacro %}

{# The lines by name, as a table of (tid, grp, name). #}
{% macro named_lines(lines, names) -%}
(SELECT l.tid, l.grp, n.name FROM {{ lines }} AS l JOIN {{ names }} AS n ON n.item = l.item)
{%- endmacro %}
