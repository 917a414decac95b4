-- In: rules(x, y). Out: items, each itemset once.
{% from "macros.sql" import together %}
SELECT DISTINCT {{ together("x", "y") }} AS items FROM {{ rules }} AS r
