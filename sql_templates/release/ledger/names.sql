-- The source's items, followed by those that only the ledger has.
-- In: names, n_names, ledger, spelling. Out: the columns of names.
{% from "macros.sql" import item_key %}
SELECT grp, name, n_rows, spellings, i FROM {{ names }} AS n
UNION ALL
SELECT '', name, 0, NULL, {{ sql.cast((n_names - 1) ~ " + row_number() OVER (ORDER BY name)", "int") }}
FROM (
    SELECT min(item) AS name FROM (SELECT DISTINCT item FROM {{ ledger }} AS l WHERE item IS NOT NULL) AS l
    WHERE {{ item_key("item", spelling) }} NOT IN (SELECT {{ item_key("name", spelling) }} FROM {{ names }} AS n)
    GROUP BY {{ item_key("item", spelling) }}
) AS l
