{# Every ratio, from the cells a, b, c and d. Products are taken as doubles, so none overflows. #}
{% macro measures() -%}
{% set a, b, c, d = sql.cast("r.a", "double"), sql.cast("r.b", "double"), sql.cast("r.c", "double"), sql.cast("r.d", "double") %}
{% set n = "(r.a + r.b + r.c + r.d)" %}
    least(r.a, r.d) - greatest(r.b, r.c) AS scd,
    {{ a }} / {{ n }} AS support,
    {{ a }} / nullif(r.a + r.b, 0) AS confidence,
    {{ a }} * {{ n }} / nullif(({{ a }} + r.b) * (r.a + r.c), 0) AS lift,
    ({{ a }} * r.d - {{ b }} * r.c) / {{ n }} / {{ n }} AS leverage,
    coalesce(({{ a }} + r.b) * (r.b + r.d) / nullif({{ b }} * {{ n }}, 0), {{ sql.cast("'Infinity'", "double") }}) AS conviction,
    {{ a }} / nullif(r.a + r.b + r.c, 0) AS jaccard,
    coalesce(({{ a }} * r.d - {{ b }} * r.c) / nullif(sqrt(({{ a }} + r.b) * (r.c + r.d) * (r.a + r.c) * (r.b + r.d)), 0), 0) AS phi
{%- endmacro %}
