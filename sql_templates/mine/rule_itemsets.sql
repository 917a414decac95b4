-- Algorithm 1, step 5: the coherent itemsets are those with a coherent split.
-- In: rules(x, y). Out: items, each itemset once.
{% from "macros.sql" import together %}
SELECT DISTINCT {{ together("x", "y") }} AS items FROM {{ rules }} AS r
