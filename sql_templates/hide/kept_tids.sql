-- The source's tids, and unused ones of the same type for the new baskets.
-- In: data.baskets (before the change), n_new, tid_type, salt. Out: t, tid.
{% set first = data.stats.n_baskets %}
SELECT t, tid FROM {{ data.baskets }}
{% if n_new %}
UNION ALL
SELECT t, CAST({{ "md5(" ~ salt | literal ~ " || t)" if tid_type == "UUID" else "top + 1 + t - " ~ first }} AS {{ tid_type }}) AS tid
FROM (SELECT {{ sql.unnest(sql.series(sql.cast(first, "bigint"), first + n_new - 1)) }} AS t) AS new
CROSS JOIN (
    SELECT coalesce(max(try_cast({{ sql.cast("tid", "text") }} AS {{ sql.types["wide"] }})), 0) AS top FROM {{ data.baskets }}
) AS used
{% endif %}
