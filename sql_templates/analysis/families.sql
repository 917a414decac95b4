-- The result: each family, in the order of the rules that found them. An item goes with its strongest rule.
-- In: rules(place, ...), items(item, label, place), leaders(place, leader = the founder), grouped, labelled, top.
-- Out: items[, names], n_rules, and the columns of the founding rule.
SELECT m.items{{ ", m.names" if labelled }}, n.n_rules, r.* EXCEPT (place)
FROM (
    SELECT l.leader, {{ sql.collect("i.item", "i.place, i.item") }} AS items,
        {{ sql.collect("i.label", "i.place, i.item") }} AS names
    FROM {{ items }} AS i JOIN {{ leaders }} AS l ON l.place = i.place
    GROUP BY l.leader
) AS m
JOIN (SELECT leader, count(*) AS n_rules FROM {{ leaders }} AS l GROUP BY leader) AS n ON n.leader = m.leader
JOIN {{ rules }} AS r ON r.place = m.leader
{% if top %}
QUALIFY row_number() OVER ({{ "PARTITION BY r." ~ "group" | ident ~ " " if grouped }}ORDER BY m.leader) <= {{ top }}
{% endif %}
ORDER BY m.leader
