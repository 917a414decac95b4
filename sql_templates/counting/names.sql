-- Number the items, rarest first. Each distinct stored value is cleaned once, not once per row.
-- In: source(tid, item[, grp]). Out: grp, name, n_rows, spellings, i.
{% from "macros.sql" import is_item, item_key, item_name %}
WITH stored AS (
    SELECT item, {{ "grp" if grouped else "'' AS grp" }}, count(*) AS n_rows
    FROM {{ source }} AS source
    WHERE tid IS NOT NULL
    GROUP BY item{{ ", grp" if grouped }}
), cleaned AS (
    SELECT item, grp, n_rows, CASE WHEN {{ is_item("name", spelling) }} THEN name END AS clean
    FROM (SELECT *, {{ item_name("item", spelling) }} AS name FROM stored) AS stored
), merged AS (
    SELECT grp, min(clean) AS name, {{ sql.cast("sum(n_rows)", "bigint") }} AS n_rows, array_agg(item) AS spellings
    FROM cleaned
    GROUP BY grp, {{ item_key("clean", spelling) }}
    HAVING count(clean) > 0 -- a WHERE would be pushed down, and clean every row
)
SELECT grp, name, n_rows, spellings, {{ sql.cast("row_number() OVER (ORDER BY n_rows, name, grp) - 1", "int") }} AS i
FROM merged
