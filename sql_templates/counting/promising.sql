{# X is in at least as many baskets as its head shows, and a confident rule needs X to stay near `both`.
   The head holds the 64 longest baskets, which is where chance pairs come from. #}
{% from "macros.sql" import reaches %}
{% macro promising(confidence, head, both) -%}
{{ reaches(both, sql.bit_count(head), confidence) }}
{%- endmacro %}
