-- How many baskets hold each item.
-- In: lines. Out: grp, item, n.
SELECT grp, item, count(*) AS n FROM {{ lines }} AS l WHERE item IS NOT NULL GROUP BY grp, item
