-- The items whose support moved most.
-- In: before, after (both tables of items), spelling, how_many. Out: name, count before, count after, support before, support after.
{% from "macros.sql" import item_key %}
SELECT * FROM (
    SELECT coalesce(b.name, a.name) AS name, coalesce(b.n, 0) AS n_before, coalesce(a.n, 0) AS n_after,
        coalesce(b.n / b.n_baskets, 0) AS support_before, coalesce(a.n / a.n_baskets, 0) AS support_after
    FROM {{ before }} AS b
    FULL JOIN {{ after }} AS a ON {{ item_key("a.name", spelling) }} = {{ item_key("b.name", spelling) }}
) AS d
WHERE support_before <> support_after
ORDER BY abs(support_after - support_before) DESC, name
LIMIT {{ how_many }}
