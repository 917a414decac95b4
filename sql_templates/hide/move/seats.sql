-- Seat the baskets that may change at random in their cells. Lines move only within a cell: baskets of one pool
-- and one band of length, alike in the items that kept rules tie to a dealt one. A thin band joins the next shorter.
-- In: baskets(tid, band), lines, tied (ids), by_length, fewest, most_cells, salt[, pools][, frozen]. Out: t, cell, seat, size.
WITH kind AS (
    SELECT b.tid AS t, {{ "b.band" if by_length else "0" }} AS band,
        {{ sql.luck("coalesce('=' || p.pool, '')" if pools else "0", "coalesce(k.digest, 0)" if tied else "0") }} AS kind
    FROM {{ baskets }} AS b
{% if pools %}
    JOIN {{ pools }} AS p ON p.t = b.tid
{% endif %}
{% if tied %}
    LEFT JOIN (
        SELECT t, bit_xor({{ sql.luck(1, "i") }}) AS digest FROM {{ lines }} AS l WHERE array_contains({{ tied | literal }}, i) GROUP BY t
    ) AS k ON k.t = b.tid
{% endif %}
    WHERE b.band >= 0{% if frozen %} AND b.tid NOT IN (SELECT t FROM {{ frozen }} AS f){% endif %}

), band AS (
    SELECT kind, band, count(*) AS n,
        {{ sql.div("sum(count(*)) OVER (PARTITION BY kind ORDER BY band DESC) - count(*)", "greatest(%d, %s)" % (fewest, sql.div("sum(count(*)) OVER (PARTITION BY kind)", most_cells))) }} AS merged
    FROM kind GROUP BY kind, band
), cell AS (
    SELECT kind, band, dense_rank() OVER (ORDER BY kind, merged) AS cell, sum(n) OVER (PARTITION BY kind, merged) AS size FROM band
)
SELECT k.t, c.cell, row_number() OVER (PARTITION BY c.cell ORDER BY {{ sql.luck(salt, "k.t") }}) - 1 AS seat, {{ sql.cast("c.size", "bigint") }} AS size
FROM kind AS k JOIN cell AS c ON c.kind = k.kind AND c.band = k.band
