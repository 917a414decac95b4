-- The baskets that may be edited, each cut down to the given items.
-- `tid` is given as text, and `tid_order` sorts whole numbers alike whether they were stored as numbers or as text.
-- In: lines, baskets, items(i), within(t) or none, frozen(t) or none. Out: t, items, n_rows, tid, tid_order.
{% set tid = sql.cast("b.tid", "text") %}
{% set among = "AND t IN (SELECT t FROM " ~ within ~ " AS w)" if within else "" %}
SELECT t, coalesce(cut.items, {{ sql.cast(sql.list(), "ints") }}) AS items, n_rows, {{ tid }} AS tid,
    lpad({{ sql.cast("length(" ~ tid ~ ")", "text") }}, 6, '0') || {{ tid }} AS tid_order
FROM {{ baskets }} AS b
LEFT JOIN (
    SELECT t, array_sort(array_agg(i)) AS items
    FROM {{ lines }} AS l
    WHERE i IN (SELECT i FROM {{ items }} AS wanted) {{ among }}
    GROUP BY t
) AS cut USING (t)
WHERE TRUE {{ among }}
{% if frozen %}
    AND NOT EXISTS (SELECT 1 FROM {{ frozen }} AS f WHERE f.t = b.t)
{% endif %}
