-- The lines of a random few real baskets of each wanted kind, and of some given baskets.
-- In: holders(t, items), kinds(kind, items, most), strangers(kind, t), rows, salt. Out: kind, t, i, length.
WITH drawn AS (
    SELECT k.kind, h.t, k.most, row_number() OVER (
        PARTITION BY k.kind ORDER BY {{ sql.scramble("concat(h.t, " ~ salt | literal ~ ")") }}, h.t
    ) AS place
    FROM {{ holders }} AS h
    JOIN {{ kinds }} AS k ON k.items = h.items
), lines AS (
    SELECT DISTINCT d.kind, d.t, r.i
    FROM (SELECT kind, t FROM drawn WHERE place <= most UNION ALL SELECT kind, t FROM {{ strangers }}) AS d
    JOIN {{ rows }} AS r ON r.t = d.t
)
SELECT kind, t, i, count(*) OVER (PARTITION BY kind, t) AS length FROM lines
