{# Every ratio, from the cells r.a, r.b, r.c and r.d. Products are taken as doubles, so none overflows. #}
{% from "macros.sql" import scd_of_cells %}
{% set a = sql.cast("r.a", "double") %}
{% set b = sql.cast("r.b", "double") %}
{% set n = "(r.a + r.b + r.c + r.d)" %}
{% set excess = "(" ~ a ~ " * r.d - " ~ b ~ " * r.c)" %}
{% set MEASURES = {
    "scd": scd_of_cells("r.a", "r.b", "r.c", "r.d"),
    "support": a ~ " / " ~ n,
    "confidence": a ~ " / nullif(r.a + r.b, 0)",
    "lift": a ~ " * " ~ n ~ " / nullif((" ~ a ~ " + r.b) * (r.a + r.c), 0)",
    "leverage": excess ~ " / " ~ n ~ " / " ~ n,
    "conviction": "coalesce((" ~ a ~ " + r.b) * (r.b + r.d) / nullif(" ~ b ~ " * " ~ n ~ ", 0), " ~ sql.cast("'Infinity'", "double") ~ ")",
    "jaccard": a ~ " / nullif(r.a + r.b + r.c, 0)",
    "phi": "coalesce(" ~ excess ~ " / nullif(sqrt((" ~ a ~ " + r.b) * (r.c + r.d) * (r.a + r.c) * (r.b + r.d)), 0), 0)",
} %}

{% macro measures(names=MEASURES) -%}
{% for name in names %}
    {{ MEASURES[name] }} AS {{ name }}{{ ",\n" if not loop.last }}
{%- endfor %}
{%- endmacro %}
