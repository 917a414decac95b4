-- Every line of the release that is not its basket's own, with the basket that it came from, if any.
-- In: added(t, i)[, moves(origin, t, i)]. Out: t, i, origin.
SELECT t, i, {{ sql.cast("NULL", "basket") }} AS origin FROM {{ added }} AS a
{% if moves %}
WHERE NOT EXISTS (SELECT 1 FROM {{ moves }} AS m WHERE m.t = a.t AND m.i = a.i)
UNION ALL
SELECT t, i, origin FROM {{ moves }} AS m
{% endif %}
