-- The itemsets that are inside another, as well as inside themselves.
-- In: counts(id, n). Out: id.
SELECT id FROM {{ counts }} AS k WHERE n > 1
