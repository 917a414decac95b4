-- Three real baskets for each inserted one. Those that were not found by its items are any basket.
-- In: found(t, draw, donor), first (new basket), n_new, salt. Out: t, donor0, donor1, donor2.
SELECT n.t
{% for draw in range(3) %}
    , coalesce(min(CASE WHEN f.draw = {{ draw }} THEN f.donor END), {{ sql.luck(salt, "n.t", draw) }} % {{ first }}) AS donor{{ draw }}
{% endfor %}
FROM (SELECT {{ sql.unnest(sql.series(sql.cast(first, "bigint"), first + n_new - 1)) }} AS t) AS n
LEFT JOIN {{ found }} AS f ON f.t = n.t
GROUP BY n.t
