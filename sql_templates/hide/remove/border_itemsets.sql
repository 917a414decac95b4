-- The itemsets likeliest to fall below the count, with how many rules would go with each.
-- In: reach, risks or none, floor, most. Out: items, n, n_rules.
SELECT s.items, s.n, {{ "coalesce(r.n_rules, 0)" if risks else 0 }} AS n_rules
FROM {{ reach }} AS s
{% if risks %}
LEFT JOIN (SELECT whole, count(*) AS n_rules FROM {{ risks }} AS r WHERE holds GROUP BY whole) AS r
    ON r.whole = s.id
{% endif %}
WHERE NOT s.exempt AND s.n - s.reach < {{ floor }}
ORDER BY {{ sql.cast("s.n - " ~ floor ~ " + 1", "double") }} / s.reach, s.items
LIMIT {{ most }}
