-- In: tried, coherent, rules. Out: candidates, prequalified, coherent itemsets, rules.
SELECT candidates, prequalified, (SELECT count(*) FROM {{ coherent }}), (SELECT count(*) FROM {{ rules }} AS r)
FROM {{ tried }} AS t
