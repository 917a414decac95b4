{# Expressions shared by the templates of this folder. #}

{# A value as money, or NULL. Decimals add up to the same total in any order, which doubles do not. #}
{% macro amount(value) -%}
TRY_CAST(TRY_CAST({{ value }} AS DOUBLE) AS DECIMAL(18, 6))
{%- endmacro %}
