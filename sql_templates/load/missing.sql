-- The items that a lookup lacks.
-- In: found(item, label). Out: n, example.
SELECT count(*) AS n, {{ sql.cast("min(item)", "text") }} AS example FROM {{ found }} WHERE label IS NULL
