-- Every line of some items, in the baskets that may still change.
-- In: lines(t, i), items (ids)[, frozen(t)]. Out: t, i.
SELECT t, i FROM {{ lines }} AS l
WHERE i IN (SELECT {{ sql.unnest(items | literal) }}){% if frozen %} AND t NOT IN (SELECT t FROM {{ frozen }} AS f){% endif %}
