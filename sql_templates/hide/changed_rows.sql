-- The lines as a plan leaves them.
-- In: rows, changes. Out: t, i.
SELECT r.t, r.i FROM {{ rows }} AS r
{% if not changes.removed.empty %}
WHERE NOT EXISTS (SELECT 1 FROM {{ changes.removed }} AS gone WHERE gone.t = r.t AND gone.i = r.i)
{% endif %}
UNION ALL
SELECT t, i FROM {{ changes.added }} AS added
