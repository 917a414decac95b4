-- If any rule has the secret item, one with a single item on its right does: these are all such.
-- In: level, the level before, lines, baskets, item. Out: the columns of splits.sql.
{% from "macros.sql" import item_key %}
{% set secret = item_key(item | literal, spelling) %}
WITH single AS (
    SELECT name, count(*) AS n FROM {{ lines }} GROUP BY name
), split AS (
    SELECT names AS x, {{ secret }} AS y, n_marked AS n_both, n AS n_x FROM {{ level }}
    UNION ALL
{% if before %}
    SELECT array_sort(array_append(p.names, {{ secret }})), s.y, s.n_marked, p.n_marked
    FROM (SELECT names, n_marked, {{ sql.unnest("names") }} AS y FROM {{ level }}) AS s
    JOIN {{ before }} AS p ON p.names = {{ sql.filter("s.names", "other", "other <> s.y") }}
{% else %}
    SELECT {{ sql.list(secret) }}, s.name, s.n_marked, h.n FROM {{ level }} AS s JOIN single AS h ON h.name = {{ secret }}
{% endif %}
)
SELECT {{ item | literal }} AS secret, s.x, {{ sql.list("s.y") }} AS y, s.n_both, s.n_x, y.n AS n_y, b.n AS n_baskets,
    FALSE AS own, TRUE AS directed
FROM split AS s JOIN single AS y ON y.name = s.y CROSS JOIN {{ baskets }} AS b
