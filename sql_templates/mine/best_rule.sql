-- The most confident rule has one item on its right.
-- In: sides and links, of a lattice. Out: the best count and the best confidence of its rules.
SELECT max(s.n), max(s.n / l.n_rest) FROM {{ links }} AS l JOIN {{ sides }} AS s ON s.id = l.id WHERE l.rest <> -1
