{# Expressions shared by the templates of this folder. #}

{# A number as money, or NULL. Decimals add up to the same total in any order, which doubles do not. #}
{% macro amount(number) -%}
TRY_CAST({{ number }} AS DECIMAL(18, 6))
{%- endmacro %}
