-- The items that a lookup lacks.
-- In: found(item, label). Out: n, example.
SELECT count(*) AS n, CAST(min(item) AS VARCHAR) AS example FROM {{ found }} WHERE label IS NULL
