{# Which items u may join a root r. "later" and "band" suit single-item roots, and meet each pair once. #}
{% macro may_join(partners) -%}
u.n >= r.need
{%- if partners != "any" %} AND u.i > r.id{% endif %}
{%- if partners == "band" %} AND u.n < 2 * r.n{% endif %}
{%- endmacro %}
