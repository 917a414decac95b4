-- Each donor with the most similar (by Jaccard) other donor of its own kind or among the strangers.
-- In: pool(kind, t, i, length), strangers (their kind). Out: kind, t, items, nearest.
WITH met AS (
    SELECT a.kind, a.t, b.t AS other, a.length + b.length AS lengths, b.kind AS other_kind
    FROM {{ pool }} AS a
    JOIN {{ pool }} AS b ON b.kind = a.kind AND b.i = a.i
    UNION ALL
    SELECT a.kind, a.t, b.t AS other, a.length + b.length AS lengths, b.kind AS other_kind
    FROM {{ pool }} AS a
    JOIN {{ pool }} AS b ON b.i = a.i
    WHERE a.kind <> {{ strangers }} AND b.kind = {{ strangers }}
), ranked AS (
    SELECT kind, t, other,
        row_number() OVER (PARTITION BY kind, t ORDER BY count(*) / lengths DESC, other) AS place
    FROM met
    WHERE other <> t
    GROUP BY kind, t, other, other_kind, lengths
)
SELECT d.kind, d.t, d.items, r.other AS nearest
FROM (SELECT kind, t, array_sort(array_agg(i)) AS items FROM {{ pool }} GROUP BY kind, t) AS d
LEFT JOIN (SELECT * FROM ranked WHERE place = 1) AS r ON r.kind = d.kind AND r.t = d.t
ORDER BY d.kind, d.t
