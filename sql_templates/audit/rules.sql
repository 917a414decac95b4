{# Recount the rules that would give a secret away: every split of it, alone and with further items. #}

-- name: secrets
-- The secrets, once for each slice. The first n_left names are a rule's left side; with no n_left, every split counts.
-- In: rows, sizes, own (whether to list a secret that is not exposed).
-- Out: id, grp, secret, names, n_left, extra (how many more items give it away), own.
{% from "macros.sql" import item_key %}
SELECT {{ sql.row_id() }} AS id, z.grp, secret, {{ sql.transform("names", "name", item_key("name", spelling)) }} AS names,
    n_left, extra, {{ own | literal }} AS own
FROM ({{ sql.values({"secret": "text", "names": "texts", "n_left": "int", "extra": "int"}, rows) }}) AS s
CROSS JOIN {{ sizes }} AS z

-- name: member_secrets
-- A secret that names a category stands for each choice of one item of it. These are the choices that occur.
-- In: rows (secret, names, n_left, extra), lines, names, members, fewest (baskets). Out: the columns of `secrets`.
{% from "macros.sql" import item_key %}
{% from "audit/macros.sql" import named_lines %}
WITH line AS (
    SELECT l.t, l.grp, l.name, coalesce(m.category, l.name) AS term
    FROM {{ named_lines(lines, names) }} AS l LEFT JOIN {{ members }} AS m ON m.name = l.name
)
SELECT {{ sql.row_id() }} AS id, *, FALSE AS own FROM (
{% for secret, terms, n_left, extra in rows %}
    {% set chosen %}{% for term in terms %}l{{ loop.index }}.name{{ ", " if not loop.last }}{% endfor %}{% endset %}
    {{ "UNION ALL " if not loop.first }}SELECT l1.grp, {{ secret | literal }} AS secret, {{ sql.list(chosen) }} AS names,
        {{ sql.cast(n_left | literal, "int") }} AS n_left, {{ extra }} AS extra
    {% for term in terms %}
    {{ "FROM" if loop.first else "JOIN" }} (SELECT * FROM line WHERE term = {{ item_key(term | literal, spelling) }}) AS l{{ loop.index }}{{ " ON l%d.t = l1.t" % loop.index if not loop.first }}
    {% endfor %}
    GROUP BY l1.grp, {{ chosen }}
    HAVING count(*) >= {{ fewest }}
{% endfor %}
) AS s

-- name: held
-- Which of a secret's items each basket holds: bit k of `mask` stands for name k + 1.
-- In: secrets, lines, names. Out: id, t, mask.
SELECT s.id, l.t, bit_or(s.mask) AS mask
FROM {{ lines }} AS l
JOIN (
    SELECT s.id, s.grp, n.i, 1 << ({{ sql.cast("array_position(s.names, s.name)", "int") }} - 1) AS mask
    FROM (SELECT id, grp, names, {{ sql.unnest("names") }} AS name FROM {{ secrets }} AS s) AS s
    JOIN {{ names }} AS n ON n.name = s.name
) AS s ON s.i = l.i AND s.grp = l.grp
GROUP BY s.id, l.t

-- name: neighbours
-- The other items in baskets that hold a whole secret. With one more item, a rule's right side lies within
-- the secret, so the item must be a companion: one that is in most of those baskets.
-- In: secrets, held, lines, names. Out: id, grp, i, name, companion.
WITH whole AS (
    SELECT h.id, h.t
    FROM {{ held }} AS h JOIN {{ secrets }} AS s ON s.id = h.id
    WHERE s.extra > 0 AND h.mask = (1 << {{ sql.size("s.names") }}) - 1
)
SELECT b.id, s.grp, b.i, n.name, 2 * b.n > w.n AS companion
FROM (SELECT w.id, l.i, count(*) AS n FROM {{ lines }} AS l JOIN whole AS w ON w.t = l.t GROUP BY w.id, l.i) AS b
JOIN {{ names }} AS n ON n.i = b.i
JOIN (SELECT id, count(*) AS n FROM whole GROUP BY id) AS w ON w.id = b.id
JOIN {{ secrets }} AS s ON s.id = b.id
WHERE b.n >= 2 AND NOT array_contains(s.names, n.name)

-- name: splits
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
    SELECT id, grp, i, name FROM {{ neighbours }} WHERE companion
), bought AS (
    SELECT grp, i, t FROM {{ lines }} AS l WHERE i IN (SELECT i FROM companion)
), beside AS (
    SELECT m.id, c.name, m.mask, m.n
    FROM (
        SELECT h.id, b.i, h.mask, count(*) AS n
        FROM bought AS b JOIN {{ held }} AS h ON h.t = b.t
        WHERE h.id IN (SELECT id FROM companion)
        GROUP BY h.id, b.i, h.mask
    ) AS m
    JOIN companion AS c ON c.id = m.id AND c.i = m.i
), wider AS ( -- the baskets that hold a part of the secret and one more item
    SELECT b.id, b.name, p.part, sum(b.n) AS n
    FROM beside AS b JOIN part AS p ON p.id = b.id
    WHERE (b.mask & p.part) = p.part
    GROUP BY b.id, b.name, p.part
    UNION ALL
    SELECT c.id, c.name, 0, a.n
    FROM companion AS c
    JOIN (SELECT grp, i, count(*) AS n FROM bought GROUP BY grp, i) AS a ON a.i = c.i AND a.grp = c.grp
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

-- name: wider
-- A secret that reaches two or more items further is checked again with each neighbour added.
-- In: secrets, neighbours. Out: the columns of `secrets`.
SELECT {{ sql.row_id() }} AS id, grp, secret, names, {{ sql.cast("NULL", "int") }} AS n_left, extra, FALSE AS own
FROM (
    SELECT DISTINCT s.grp, s.secret, array_sort(array_append(s.names, b.name)) AS names, s.extra - 1 AS extra
    FROM {{ secrets }} AS s JOIN {{ neighbours }} AS b ON b.id = s.id
    WHERE s.extra > 1
) AS s

-- name: verdict
-- Every split of a secret itself, and every other rule that exposes one.
-- In: splits. Out: secret, antecedent, consequent, the four cells, excess (baskets from the boundary), exposed, grp.
{% from "macros.sql" import holds, min_count, scd %}
{% set turn = "NOT directed AND (n_x > n_y OR n_x = n_y AND x > y)" %}
{% set exposed = holds(criterion, "n_both", "n_x", "n_y", "n_baskets") %}
{% if criterion.kind == "classic" %}
{% set confident = min_count({"count": 1, "share": criterion.confidence}, "n_x") %}
{% set excess = "n_both + 1 - greatest(" ~ min_count(criterion.floor, "n_baskets") ~ ", CASE WHEN " ~ sql.size("y") ~ " > 0 THEN " ~ confident ~ " ELSE 0 END)" %}
{% else %}
{% set excess = scd("n_both", "n_x", "n_y", "n_baskets") %}
{% endif %}
SELECT DISTINCT secret,
    CASE WHEN {{ turn }} THEN y ELSE x END AS antecedent,
    CASE WHEN {{ turn }} THEN x ELSE y END AS consequent,
    {{ sql.cast("n_both", "bigint") }} AS n_both,
    {{ sql.cast("CASE WHEN " ~ turn ~ " THEN n_y ELSE n_x END - n_both", "bigint") }} AS n_antecedent_only,
    {{ sql.cast("CASE WHEN " ~ turn ~ " THEN n_x ELSE n_y END - n_both", "bigint") }} AS n_consequent_only,
    {{ sql.cast("n_baskets - n_x - n_y + n_both", "bigint") }} AS n_neither,
    {{ sql.cast(excess, "bigint") }} AS excess,
    {{ exposed }} AS exposed, grp
FROM {{ splits }} AS s
WHERE own OR {{ exposed }}
ORDER BY exposed DESC, secret, grp, antecedent, consequent
