{# Find the items that a user names. #}
{% from "macros.sql" import item_key %}

-- name: ids
-- The ids of some named items.
-- In: names, wanted (a list of names), spelling. Out: wanted name, i.
SELECT w.name, i.i
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS w
JOIN {{ names }} AS i ON {{ item_key("i.name", spelling) }} = {{ item_key("w.name", spelling) }}

-- name: all_names
-- Every item name once, in order.
-- In: names. Out: name.
SELECT DISTINCT name FROM {{ names }} WHERE name IS NOT NULL ORDER BY name

-- name: absent
-- The named items that the data lacks. An empty answer would mislead, so a script stops here.
-- In: names, wanted. Out: name.
SELECT {{ sql.fail("'The item ' || name || ' is not in the data.'") if loud else "name" }} AS name
FROM (SELECT {{ sql.unnest(wanted | literal) }} AS name) AS wanted
WHERE {{ item_key("name", spelling) }} NOT IN (SELECT {{ item_key("name", spelling) }} FROM {{ names }} WHERE name IS NOT NULL)

-- name: named_itemsets
-- Itemsets given by name, as ids.
-- In: wanted(itemset, size, name), names, spelling. Out: items.
SELECT array_sort(array_agg(i.i)) AS items
FROM {{ wanted }} AS w
JOIN {{ names }} AS i ON {{ item_key("i.name", spelling) }} = {{ item_key("w.name", spelling) }}
GROUP BY w.itemset, w.size, i.grp
HAVING count(*) = w.size

-- name: case_twins
-- The sets of items that differ only in case, commonest first.
-- In: names[, among: names to look for]. Out: names, n.
SELECT array_sort(array_distinct(array_agg(name))) AS names, sum(n_rows) AS n
FROM {{ names }}
WHERE lower(name) IN (
{% if among %}
    {% for name in among %}lower({{ name | literal }}){{ ", " if not loop.last }}{% endfor %}

{% else %}
    SELECT lower(name) FROM {{ names }} WHERE lower(name) <> name
{% endif %}
)
GROUP BY lower(name)
HAVING min(name) <> max(name)
ORDER BY n DESC, names
