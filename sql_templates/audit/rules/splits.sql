-- Count both sides of every split of each secret, alone and with one more item on the left.
-- In: secrets, held, neighbours, lines, sizes, fewest (baskets, for a rule that is no split of a secret itself).
-- Out: secret, x, y, n_both, n_x, n_y, n_baskets, own (a split of the secret itself), directed, grp.
{% macro named(part) -%}
{{ sql.filter("s.names", "name", "((" ~ part ~ " >> (" ~ sql.cast("array_position(s.names, name)", "int") ~ " - 1)) & 1) = 1") }}
{%- endmacro %}
WITH secret AS (
    SELECT s.*, (1 << {{ sql.size("s.names") }}) - 1 AS whole, z.n AS n_baskets
    FROM {{ secrets }} AS s JOIN {{ sizes }} AS z ON z.grp = s.grp
), part AS (
    SELECT id, {{ sql.unnest(sql.series(1, "whole")) }} AS part FROM secret
), plain AS ( -- the baskets that hold a part of the secret
    SELECT p.id, p.part, coalesce(sum(CASE WHEN (h.mask & p.part) = p.part THEN h.n END), 0) AS n
    FROM part AS p
    LEFT JOIN (SELECT id, mask, count(*) AS n FROM {{ held }} AS h GROUP BY id, mask) AS h ON h.id = p.id
    GROUP BY p.id, p.part
    UNION ALL
    SELECT id, 0, n_baskets FROM secret
{% if neighbours %}
), companion AS (
    SELECT id, grp, item, name FROM {{ neighbours }} WHERE companion
), bought AS (
    SELECT grp, item, tid FROM {{ lines }} AS l WHERE item IN (SELECT item FROM companion)
), beside AS (
    SELECT m.id, c.name, m.mask, m.n
    FROM (
        SELECT h.id, b.item, h.mask, count(*) AS n
        FROM bought AS b JOIN {{ held }} AS h ON h.tid = b.tid
        WHERE h.id IN (SELECT id FROM companion)
        GROUP BY h.id, b.item, h.mask
    ) AS m
    JOIN companion AS c ON c.id = m.id AND c.item = m.item
), wider AS ( -- the baskets that hold a part of the secret and one more item
    SELECT b.id, b.name, p.part, sum(b.n) AS n
    FROM beside AS b JOIN part AS p ON p.id = b.id
    WHERE (b.mask & p.part) = p.part
    GROUP BY b.id, b.name, p.part
    UNION ALL
    SELECT c.id, c.name, 0, a.n
    FROM companion AS c
    JOIN (SELECT grp, item, count(*) AS n FROM bought GROUP BY grp, item) AS a ON a.item = c.item AND a.grp = c.grp
{% endif %}
), split AS (
    SELECT x.id, x.part, {{ sql.cast("NULL", "text") }} AS added, w.n AS n_both, x.n AS n_x
    FROM plain AS x
    JOIN secret AS s ON s.id = x.id
    JOIN plain AS w ON w.id = s.id AND w.part = s.whole
    WHERE (x.part = (1 << s.n_left) - 1 OR s.n_left IS NULL AND x.part % 2 = 1 AND x.part < s.whole)
        AND (s.own OR w.n >= {{ fewest }})
{% if neighbours %}
    UNION ALL
    SELECT x.id, x.part, x.name, w.n, x.n
    FROM wider AS x
    JOIN secret AS s ON s.id = x.id
    JOIN wider AS w ON w.id = x.id AND w.name = x.name AND w.part = s.whole
    WHERE x.part < s.whole AND w.n >= 2
{% endif %}
)
SELECT s.secret,
    array_sort(CASE WHEN x.added IS NULL THEN {{ named("x.part") }} ELSE array_append({{ named("x.part") }}, x.added) END) AS x,
    array_sort({{ named("y.part") }}) AS y, x.n_both, x.n_x, y.n AS n_y, s.n_baskets,
    s.own AND x.added IS NULL AS own, s.n_left IS NOT NULL AS directed, s.grp
FROM split AS x
JOIN secret AS s ON s.id = x.id
JOIN plain AS y ON y.id = s.id AND y.part = s.whole - x.part
