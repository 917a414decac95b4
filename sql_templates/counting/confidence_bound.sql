{# Whether X => Y can still reach a confidence, where Y is a root and X a node's items.
   A node's `x_only` marks the baskets that hold X but not Y, among those of the bitmaps' first word. These are the
   longest baskets, which is where chance pairs come from. A majority must beat a half, not just reach it. #}
{% from "macros.sql" import reaches %}
{% macro may_reach(confidence, floor, x_only, both) -%}
{{ reaches(both, both ~ " + " ~ sql.bit_count(x_only) ~ (" + 1" if floor.majority else ""), confidence) }}
{%- endmacro %}
