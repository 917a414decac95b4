-- The rules of a level that hold. If any rule has a secret item, one with a single item on its right does,
-- so only those are tried.
-- In: level, holders, lines, names, sizes, criterion[, before: the level before]. Out: root, then the columns of splits.sql.
{% from "macros.sql" import holds %}
{% from "audit/macros.sql" import named_lines %}
WITH single AS (
    SELECT grp, name, count(*) AS n FROM {{ named_lines(lines, names) }} AS l GROUP BY grp, name
), split AS (
    SELECT s.secret, s.root, s.grp, s.names AS x, s.root AS y, s.n_marked AS n_both, h.n AS n_x
    FROM {{ level }} AS s JOIN (SELECT id, count(*) AS n FROM {{ holders }} GROUP BY id) AS h ON h.id = s.id
    UNION ALL
{% if before %}
    SELECT s.secret, s.root, s.grp, array_sort(array_append(p.names, s.root)), s.y, s.n_marked, p.n_marked
    FROM (SELECT *, {{ sql.unnest("names") }} AS y FROM {{ level }}) AS s
    JOIN {{ before }} AS p ON p.root = s.root AND p.grp = s.grp AND p.names = {{ sql.filter("s.names", "other", "other <> s.y") }}
{% else %}
    SELECT s.secret, s.root, s.grp, {{ sql.list("s.root") }}, s.name, s.n_marked, r.n
    FROM {{ level }} AS s JOIN single AS r ON r.name = s.root AND r.grp = s.grp
{% endif %}
)
SELECT s.root, s.secret, s.x, {{ sql.list("s.y") }} AS y, s.n_both, s.n_x, y.n AS n_y, z.n AS n_baskets,
    FALSE AS own, TRUE AS directed, s.grp
FROM split AS s JOIN single AS y ON y.name = s.y AND y.grp = s.grp JOIN {{ sizes }} AS z ON z.grp = s.grp
WHERE {{ holds(criterion, "s.n_both", "s.n_x", "y.n", "z.n") }}
