{# A release as its recipient sees it beside the earlier ones. `sent` is (t, id, value) for every basket that went out
   before, under a negative t if this release does not repeat it. #}

-- name: view
-- In: release (a recount's lines), sent, since (a basket's number: it and those before it are left out)[, earlier(t, i)].
-- Out: t, i.
SELECT t, i
FROM (
    SELECT t, i FROM {{ release }} AS l
{% if earlier %}
    UNION ALL SELECT t, i FROM {{ earlier }} AS e
    UNION ALL SELECT t, NULL FROM {{ sent }} AS s WHERE t < 0
{% endif %}
) AS l
{% if since %}
WHERE NOT EXISTS (SELECT 1 FROM {{ sent }} AS s WHERE s.t = l.t AND s.id <= {{ since }})
{% endif %}

-- name: last_elsewhere
-- In: sent. Out: the highest number of a basket that this release does not repeat, or 0.
SELECT coalesce(max(id), 0) FROM {{ sent }} AS s WHERE t < 0

-- name: groups
-- Each basket's first release and --within values.
-- In: sent, new (baskets)[, groups(t, value)]. Out: t, value.
SELECT t, value FROM {{ sent }} AS s
UNION ALL
{% if groups %}
SELECT t, 'new ' || value FROM {{ groups }} AS g
{% else %}
SELECT t, 'new' FROM {{ new }} AS b
{% endif %}
