-- The baskets of each pair, found by listing the pairs of each basket.
-- In: lines(t, i), pairs(id, items), n_baskets. Out: t, i (the pair).
{% from "macros.sql" import slot, where_baskets %}
{% set some_lines %}(SELECT t, i FROM {{ lines }} AS l {{ where_baskets("t", slice, n_baskets) }}){% endset %}
SELECT l.t, p.id AS i
FROM (
    SELECT a.t, {{ slot("a.i", "b.i") }} AS slot
    FROM {{ some_lines }} AS a JOIN {{ some_lines }} AS b ON b.t = a.t
    WHERE a.i < b.i
    {{ sql.fence() }}
) AS l
JOIN (SELECT id, {{ slot(sql.at("items", 1), sql.at("items", 2)) }} AS slot FROM {{ pairs }}) AS p ON p.slot = l.slot
