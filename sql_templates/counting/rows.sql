-- The source as integers.
-- In: source(tid, item[, grp]), names, baskets. Out: t, i.
SELECT b.t, n.i
FROM {{ source }} AS s
JOIN (SELECT i, grp, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS n
    ON n.item = s.item{{ " AND n.grp = s.grp" if grouped }}
JOIN {{ baskets }} AS b ON b.tid = s.tid{{ " AND b.grp = s.grp" if grouped }}
