-- Plain Apriori: itemsets one item longer, counted in all baskets and in those with the secret item.
-- In: lines(tid, name, marked), baskets[, level and its holders]. Out: id, parent, name, names, n, n_marked.
{% from "macros.sql" import item_key, min_count %}
SELECT {{ sql.row_id() }} AS id, c.parent, c.name,
    {{ "array_append(p.names, c.name)" if level else sql.list("c.name") }} AS names, c.n, c.n_marked
FROM (
    SELECT {{ "h.id" if level else "0" }} AS parent, l.name, count(*) AS n, count(CASE WHEN l.marked THEN 1 END) AS n_marked
    FROM {{ lines }} AS l
{% if level %}
    JOIN {{ holders }} AS h ON h.tid = l.tid AND h.name < l.name
{% endif %}
    WHERE l.name <> {{ item_key(item | literal, spelling) }}
    GROUP BY {{ "h.id, " if level }}l.name
) AS c
{% if level %}
JOIN {{ level }} AS p ON p.id = c.parent
{% endif %}
WHERE c.n_marked >= (SELECT {{ min_count(floor, "n") }} FROM {{ baskets }})
