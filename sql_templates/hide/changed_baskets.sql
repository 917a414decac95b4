-- The baskets, then the new ones. n_rows only feeds estimates, so edits to old baskets leave it be.
-- In: data.baskets, changes. Out: tid, grp, n_rows, t.
{% set first = data.stats.n_baskets %}
SELECT tid, grp, n_rows, t FROM {{ data.baskets }} AS b
{% if changes.n_new %}
UNION ALL
SELECT NULL AS tid, '' AS grp, count(added.i) AS n_rows, new.t
FROM (SELECT {{ sql.unnest(sql.series(sql.cast(first, "bigint"), first + changes.n_new - 1)) }} AS t) AS new
LEFT JOIN {{ changes.added }} AS added ON added.t = new.t
GROUP BY new.t
{% endif %}
