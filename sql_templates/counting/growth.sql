-- The next level's candidates, and the most children of one parent that keep all its baskets. Every
-- subset of those children is certain to be reached.
-- In: nodes, parents(id, n). Out: candidates, certain, and the most children of one parent.
SELECT coalesce(sum({{ sql.div("children * (children - 1)", 2) }}), 0), coalesce(max(certain), 0),
    coalesce(max(children), 0)
FROM (
    SELECT count(*) AS children, count(CASE WHEN c.n = p.n THEN 1 END) AS certain
    FROM {{ nodes }} AS c JOIN {{ parents }} AS p ON p.id = c.parent
    GROUP BY c.parent
) AS families
