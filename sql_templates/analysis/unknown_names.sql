-- How many of the items that some itemsets name are not in the data, and one of them.
-- In: named(names), items(name), spelling. Out: n_named, n_unknown, example.
{% from "macros.sql" import item_key %}
SELECT count(*) AS n_named, count(*) - count(i.key) AS n_unknown, min(CASE WHEN i.key IS NULL THEN s.name END) AS example
FROM (SELECT DISTINCT name FROM (SELECT {{ sql.unnest("names") }} AS name FROM {{ named }} AS s) AS s) AS s
LEFT JOIN (SELECT DISTINCT {{ item_key("name", spelling) }} AS key FROM {{ items }}) AS i
    ON i.key = {{ item_key("s.name", spelling) }}
