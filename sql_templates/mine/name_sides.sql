-- Item ids back into names. `place` ranks the sides, so that rules can be sorted on integers.
-- In: sides, names[, labels(item, label)]. Out: id, n, grp, n_baskets, names[, labels], place.
{% if labels %}
WITH labelled AS (
    SELECT m.i, min({{ sql.exact_text("l.label") }}) AS label
    FROM (SELECT i, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS m
    JOIN {{ labels }} AS l ON l.item = m.item
    GROUP BY m.i
)
{% endif %}
SELECT s.id, s.n, s.grp, s.n_baskets, m.names{{ ", m.labels" if labels }},
    row_number() OVER (ORDER BY {{ sql.size("m.names") }}, m.names, s.grp) AS place
FROM {{ sides }} AS s
JOIN (
    SELECT s.id, array_sort(array_agg(i.name)) AS names
    {% if labels %}
        , {{ sql.collect("coalesce(l.label, i.name)", "i.name") }} AS labels
    {% endif %}
    FROM (SELECT id, {{ sql.unnest("items") }} AS i FROM {{ sides }}) AS s
    JOIN {{ names }} AS i ON i.i = s.i
    {% if labels %}
    LEFT JOIN labelled AS l ON l.i = s.i
    {% endif %}
    GROUP BY s.id
) AS m ON m.id = s.id
