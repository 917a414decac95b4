-- What one level of Algorithm 1 tried and found.
-- In: candidates, prequalified (splits), coherent (itemsets), rules. Out: how many itemsets each holds, and the rules.
SELECT (SELECT count(*) FROM {{ candidates }} AS c), (SELECT count(DISTINCT items) FROM {{ prequalified }} AS p),
    (SELECT count(*) FROM {{ coherent }} AS c), (SELECT count(*) FROM {{ rules }} AS r)
