-- The groups within which lines may move. Values with too few baskets that may still change form one pool.
-- In: groups(t, value), fewest[, frozen(t)]. Out: t, value, pool (NULL for the shared one).
SELECT t, value, CASE WHEN count(*) OVER (PARTITION BY value) >= {{ fewest }} THEN value END AS pool
FROM {{ groups }} AS g{% if frozen %} WHERE t NOT IN (SELECT t FROM {{ frozen }} AS f){% endif %}
