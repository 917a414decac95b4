-- An inverted index: each rare pair under every two of its baskets, where it is not alone.
-- In: held(t, i), pairs, rare. Out: id, a, b (its items), n, t, other (the baskets).
WITH pair AS {{ sql.whole() }} (
    SELECT {{ sql.cast("id", "int") }} AS id, {{ sql.at("items", 1) }} AS a, {{ sql.at("items", 2) }} AS b, {{ sql.cast("n", "int") }} AS n
    FROM {{ pairs }} WHERE n <= {{ rare }}
), rare AS {{ sql.whole() }} (
    SELECT p.id AS i, h.t FROM {{ held }} AS h JOIN pair AS p ON p.id = h.i
), entries AS {{ sql.whole() }} (
    SELECT x.i, x.t, y.t AS other FROM rare AS x JOIN rare AS y ON y.i = x.i WHERE x.t < y.t
)
SELECT p.id, p.a, p.b, p.n, f.t, f.other
FROM entries AS f
SEMI JOIN (SELECT t, other FROM entries GROUP BY t, other HAVING count(*) > 1) AS s ON s.t = f.t AND s.other = f.other
JOIN pair AS p ON p.id = f.i
