-- Each basket cut down to the given items: all baskets, or those `within`.
-- In: data, items(i), within(t) or none. Out: t, items.
WITH cut AS (
    SELECT t, array_sort(array_agg(i)) AS items
    FROM {{ data.lines }} AS l
    WHERE i IN (SELECT i FROM {{ items }} AS wanted)
{% if within %}
        AND t IN (SELECT t FROM {{ within }} AS chosen)
{% endif %}
    GROUP BY t
)
{% if within %}
SELECT t, items FROM cut
{% else %}
SELECT b.t, coalesce(cut.items, {{ sql.cast(sql.list(), "ints") }}) AS items
FROM {{ data.baskets }} AS b LEFT JOIN cut ON cut.t = b.t
{% endif %}
