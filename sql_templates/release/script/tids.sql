-- Every basket id that a table uses.
-- In: lines(tid). Out: tid.
SELECT DISTINCT tid FROM {{ lines }} AS l WHERE tid IS NOT NULL
