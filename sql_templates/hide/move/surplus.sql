-- For each itemset that is still too common, that many of its baskets at random, each with one dealt unit of it.
-- In: wanted(id, term, n_terms, grp, surplus), lines(tid, item), names, roles, seats, salt[, members][, groups].
-- Out: unit, t, attempt.
WITH wanted AS (
    SELECT w.*, n.item AS i
    FROM {{ wanted }} AS w
{% if members %}
    LEFT JOIN {{ members }} AS m ON m.category = w.term
{% endif %}
    JOIN {{ names }} AS n ON n.name = {{ "coalesce(m.name, w.term)" if members else "w.term" }}
), holder AS (
    SELECT w.id, l.tid AS t, w.surplus,
        min_by(r.unit, CASE WHEN r.unit IS NOT NULL THEN {{ sql.luck(salt, "w.id", "r.unit") }} END) AS unit
    FROM {{ lines }} AS l
    JOIN wanted AS w ON w.i = l.item
    LEFT JOIN {{ roles }} AS r ON r.i = w.i
{% if groups %}
    JOIN {{ groups }} AS g ON g.t = l.tid AND g.value = coalesce(w.grp, g.value)
{% endif %}
    WHERE l.tid IN (SELECT t FROM {{ seats }} AS s)
    GROUP BY w.id, l.tid, w.surplus, w.n_terms
    HAVING count(DISTINCT w.term) = w.n_terms
)
SELECT DISTINCT unit, t, 0 AS attempt
FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY {{ sql.luck(salt, "id", "t") }}) AS turn FROM holder) AS h
WHERE turn <= surplus AND unit IS NOT NULL
