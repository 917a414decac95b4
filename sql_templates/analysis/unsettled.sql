-- How many rules follow a rule that itself follows another.
-- In: leaders. Out: the count.
SELECT count(*) FROM {{ leaders }} AS r JOIN {{ leaders }} AS l ON l.place = r.leader WHERE l.leader <> l.place
