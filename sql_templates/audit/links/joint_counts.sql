-- How many baskets each secret item shares with each other item.
-- In: lines, subjects. Out: grp, a, b, n_both.
SELECT h.grp, h.item AS a, l.item AS b, count(*) AS n_both
FROM {{ lines }} AS l
JOIN (SELECT * FROM {{ lines }} AS l WHERE item IN (SELECT item FROM {{ subjects }})) AS h ON h.tid = l.tid
WHERE l.item <> h.item
GROUP BY h.grp, h.item, l.item
