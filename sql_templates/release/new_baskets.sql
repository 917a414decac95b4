-- The added lines of each basket, by name.
-- In: added(t, i), names. Out: t, names.
SELECT l.t, array_sort(array_agg(i.name)) FROM {{ added }} AS l JOIN {{ names }} AS i ON i.i = l.i GROUP BY l.t
