-- The commonest items. Ids rise with the number of rows.
-- In: names, first (an id). Out: the columns of names.
SELECT * FROM {{ names }} WHERE i >= {{ first }}
