-- The rules with no shorter rule inside them{{ " of at least their confidence" if not criterion.symmetric }}.
-- In: splits, sides, shorter (the splits that hold), within, criterion. Out: x, y, n_both.
{% from "macros.sql" import slot %}
WITH holding AS (
    SELECT {{ slot("x", "y") }} AS pair, n_both FROM {{ shorter }} AS s
{% if criterion.symmetric %}
    UNION ALL SELECT {{ slot("y", "x") }} AS pair, n_both FROM {{ shorter }} AS s
{% endif %}
)
SELECT x, y, n_both FROM {{ splits }}
WHERE {{ slot("x", "y") }} NOT IN (
    SELECT {{ slot("r.x", "r.y") }}
    FROM {{ splits }} AS r
    JOIN {{ sides }} AS own ON own.id = r.x
    JOIN {{ within }} AS x ON x.side = r.x
    JOIN {{ within }} AS y ON y.side = r.y
    JOIN holding AS h ON h.pair = {{ slot("x.part", "y.part") }}
    WHERE (x.smaller OR y.smaller){{ " AND h.n_both * own.n >= r.n_both * x.n" if not criterion.symmetric }}
)
