-- The size of a source, and its lines that belong to no basket.
-- In: source(tid). Out: the number of lines, and of those with no tid.
SELECT count(*), count(*) - count(tid) FROM {{ source }} AS s
