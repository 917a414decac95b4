-- Let each rule follow its leader's leader. That halves every chain.
-- In: leaders. Out: place, leader.
SELECT r.place, l.leader FROM {{ leaders }} AS r JOIN {{ leaders }} AS l ON l.place = r.leader
