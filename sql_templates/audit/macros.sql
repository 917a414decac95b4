{# The lines by name, as a table of (t, grp, name). #}
{% macro named_lines(lines, names) -%}
(SELECT l.t, l.grp, n.name FROM {{ lines }} AS l JOIN {{ names }} AS n ON n.i = l.i)
{%- endmacro %}

{# The fewest baskets on which a recommender considers an item: 20, or in small data one in 250. #}
{% macro recommendable(n_baskets) -%}
least(20, {{ n_baskets }} / 250)
{%- endmacro %}
