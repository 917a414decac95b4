-- Number the items, rarest first. Each distinct stored value is cleaned once, not once per row.
-- In: source(tid, item[, grp]). Out: grp, name, n_rows, spellings, i.
{% from "macros.sql" import is_item, item_key, item_name %}
WITH stored AS (
    SELECT item, {{ "grp" if grouped else "'' AS grp" }}, count(*) AS n_rows
    FROM {{ source }} AS source
    WHERE tid IS NOT NULL
    GROUP BY item{{ ", grp" if grouped }}
), cleaned AS (
    SELECT item, grp, n_rows, {{ item_name("item", spelling) }} AS name FROM stored
), merged AS (
    SELECT grp, min(name) AS name, {{ sql.cast("sum(n_rows)", "bigint") }} AS n_rows, array_agg(item) AS spellings
    FROM cleaned
    WHERE {{ is_item("name", spelling) }}
    GROUP BY grp, {{ item_key("name", spelling) }}
)
SELECT grp, name, n_rows, spellings, {{ sql.cast("row_number() OVER (ORDER BY n_rows, name, grp) - 1", "int") }} AS i
FROM merged
