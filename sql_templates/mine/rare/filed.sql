-- Each rare pair under every two of its baskets, where it is not alone.
-- In: held(t, i), pairs, rare. Out: id, a, b (its items), t, other (the baskets).
WITH rare AS {{ sql.whole() }} (
    SELECT i, t FROM {{ held }} AS h WHERE i IN (SELECT id FROM {{ pairs }} WHERE n <= {{ rare }})
), filed AS {{ sql.whole() }} (
    SELECT x.i, x.t, y.t AS other FROM rare AS x JOIN rare AS y ON y.i = x.i WHERE x.t < y.t
)
SELECT p.id, p.a, p.b, f.t, f.other
FROM filed AS f
SEMI JOIN (SELECT t, other FROM filed GROUP BY t, other HAVING count(*) > 1) AS s ON s.t = f.t AND s.other = f.other
JOIN (SELECT id, {{ sql.at("items", 1) }} AS a, {{ sql.at("items", 2) }} AS b FROM {{ pairs }}) AS p ON p.id = f.i
