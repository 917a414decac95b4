{# Gather rules into families: each rule follows the strongest rule that shares an item with it, to the end of the chain. #}

-- name: mentions
-- A row for each item of each rule.
-- In: rules(place, antecedent, consequent, ...), grouped, labelled. Out: place, grp, item, label.
{% set items = "flatten(" ~ sql.list("antecedent", "consequent") ~ ")" %}
SELECT place, grp, item, {{ sql.at("labels", sql.cast("k + 1", "int")) if labelled else "item" }} AS label
FROM (
    SELECT place, {{ "group" | ident if grouped else "''" }} AS grp, {{ sql.numbered_unnest(items, "k", "item") }}
    {% if labelled %}
        , flatten({{ sql.list("antecedent_names", "consequent_names") }}) AS labels
    {% endif %}
    FROM {{ rules }} AS r
) AS m

-- name: strongest_rules
-- The strongest rule that names each item.
-- In: mentions. Out: grp, item, label, place.
SELECT grp, item, min(label) AS label, min(place) AS place FROM {{ mentions }} AS m GROUP BY grp, item

-- name: leaders
-- Each rule's leader: the strongest rule that shares an item with it, which may be itself.
-- In: mentions, items(grp, item, place). Out: place, leader.
SELECT m.place, min(i.place) AS leader
FROM {{ mentions }} AS m JOIN {{ items }} AS i ON i.item = m.item AND i.grp = m.grp
GROUP BY m.place

-- name: unsettled
-- How many rules follow a rule that itself follows another.
-- In: leaders. Out: the count.
SELECT count(*) FROM {{ leaders }} AS r JOIN {{ leaders }} AS l ON l.place = r.leader WHERE l.leader <> l.place

-- name: leaders_of_leaders
-- Let each rule follow its leader's leader. That halves every chain.
-- In: leaders. Out: place, leader.
SELECT r.place, l.leader FROM {{ leaders }} AS r JOIN {{ leaders }} AS l ON l.place = r.leader

-- name: families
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
