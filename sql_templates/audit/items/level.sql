-- Plain Apriori for all secret items at once: the itemsets, one item longer, that are frequent together with a root.
-- In: marks, lines, names, sizes, floor[, growing: the level before, and holders: its baskets].
-- Out: id (of the itemset, shared by the roots), secret, root, grp, parent, name, names, n_marked.
{% from "macros.sql" import min_count %}
{% from "audit/macros.sql" import named_lines %}
WITH counted AS (
    SELECT m.secret, m.root, m.grp, {{ "g.id" if growing else "0" }} AS parent, l.name, count(*) AS n_marked
    FROM {{ marks }} AS m
{% if growing %}
    JOIN {{ holders }} AS h ON h.tid = m.tid
    JOIN {{ growing }} AS g ON g.id = h.id AND g.root = m.root
{% endif %}
    JOIN {{ named_lines(lines, names) }} AS l ON l.tid = m.tid AND l.name <> m.root{{ " AND l.name > g.name" if growing }}
    GROUP BY m.secret, m.root, m.grp, {{ "g.id, " if growing }}l.name
)
SELECT dense_rank() OVER (ORDER BY c.grp, c.parent, c.name) AS id, c.secret, c.root, c.grp, c.parent, c.name,
    {{ "array_append(g.names, c.name)" if growing else sql.list("c.name") }} AS names, c.n_marked
FROM counted AS c
JOIN {{ sizes }} AS z ON z.grp = c.grp
{% if growing %}
JOIN {{ growing }} AS g ON g.id = c.parent AND g.root = c.root
{% endif %}
WHERE c.n_marked >= {{ min_count(floor, "z.n") }}
