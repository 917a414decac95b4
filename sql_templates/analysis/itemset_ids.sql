-- Itemsets given by name as item ids, in each group that has all their items.
-- In: named(id, names[, grp]), items(i, grp, name), spelling, in_own_group. Out: id, named, grp, items.
{% from "macros.sql" import item_key %}
SELECT {{ sql.row_id() }} AS id, named, grp, items
FROM (
    SELECT s.id AS named, i.grp, array_sort(array_agg(i.i)) AS items
    FROM (
        SELECT id, {{ "grp, " if in_own_group }}{{ sql.size("names") }} AS size, {{ sql.unnest("names") }} AS name
        FROM {{ named }} AS s
    ) AS s
    JOIN {{ items }} AS i ON {{ item_key("i.name", spelling) }} = {{ item_key("s.name", spelling) }}
        {{- " AND i.grp = s.grp" if in_own_group }}
    GROUP BY s.id, s.size, i.grp
    HAVING count(*) = s.size
) AS s
