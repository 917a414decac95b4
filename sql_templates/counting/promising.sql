{# A node's `strays` are the baskets of block 0 that hold its items but not its root. They count against a rule,
   and they are the longest baskets, which is where chance pairs come from. A majority must beat a half. #}
{% from "macros.sql" import reaches %}
{% macro promising(growth, strays, both) -%}
{{ reaches(both, both ~ " + " ~ sql.bit_count(strays) ~ (" + 1" if growth.roots.floor.majority else ""), growth.confidence) }}
{%- endmacro %}
