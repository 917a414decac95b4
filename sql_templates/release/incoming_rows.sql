-- The rows that a plan brings in, as text. A basket that it adds or leaves with no item needs a row to stay in N.
-- In: incoming(t, i, ...), removed, lines (after the change), baskets(t), first (new basket), values (expressions)[, basket_values].
-- Out: t, i, cells.
WITH line AS (
    SELECT * FROM {{ incoming }} AS l
), touched AS (
    SELECT t FROM line
    UNION
    SELECT t FROM {{ baskets }} AS b
    WHERE (t >= {{ first }} OR t IN (SELECT t FROM {{ removed }} AS r)) AND t NOT IN (SELECT t FROM {{ lines }} AS l)
)
SELECT b.t, l.i, {{ sql.cast(sql.list(*values), "texts") }} AS cells
FROM touched AS b
LEFT JOIN line AS l ON l.t = b.t
{% if values %}
JOIN {{ basket_values }} AS v ON v.t = b.t
{% endif %}
