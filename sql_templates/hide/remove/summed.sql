-- The lines that end up added (step 1) or removed (step -1). An edit that was undone is neither.
-- In: edits(t, i, step), step. Out: t, i.
SELECT t, i FROM {{ edits }} AS e GROUP BY t, i HAVING sum(step) = {{ step }}
