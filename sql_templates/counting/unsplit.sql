-- Itemsets as splits with nothing on the right yet.
-- In: sides[, only(items)]. Out: whole, x, y, moved, n_both.
SELECT id AS whole, id AS x, {{ sql.cast(-1, "bigint") }} AS y, -1 AS moved, n AS n_both
FROM {{ sides }}
{% if only %}
WHERE items IN (SELECT items FROM {{ only }} AS o)
{% endif %}
