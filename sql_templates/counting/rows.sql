-- The source as integers.
-- In: source(tid, item[, grp]), names, baskets, grouped, few (whether `names` has only a few of the items). Out: t, i.
{% set spelt %}(SELECT i, grp, {{ sql.unnest("spellings") }} AS item FROM {{ names }}){% endset %}
{% if few %}
SELECT b.t, s.i
FROM (
    SELECT s.tid, n.i, n.grp
    FROM {{ source }} AS s JOIN {{ spelt }} AS n ON n.item = s.item{{ " AND n.grp = s.grp" if grouped }}
    {{ sql.fence() }}
) AS s
JOIN {{ baskets }} AS b ON b.tid = s.tid{{ " AND b.grp = s.grp" if grouped }}
{% else %}
SELECT s.t, n.i
FROM (
    {# Joined to the names first, the source is taken for small, and made into the hash table. #}
    SELECT b.t, s.item{{ ", s.grp" if grouped }}
    FROM {{ source }} AS s JOIN {{ baskets }} AS b ON b.tid = s.tid{{ " AND b.grp = s.grp" if grouped }}
    {{ sql.fence() }}
) AS s
JOIN {{ spelt }} AS n ON n.item = s.item{{ " AND n.grp = s.grp" if grouped }}
{% endif %}
