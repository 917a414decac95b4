{# The order of groups in every result: numbers in their own order, so that month 2 comes before month 10. #}
{% macro group_order(grp) -%}
TRY_CAST({{ grp }} AS DOUBLE) NULLS LAST, {{ grp }}
{%- endmacro %}
