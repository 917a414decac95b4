{# Name, measure and order what a search found, or say what the data offers if it found nothing. #}
{% from "mine/groups.sql" import group_order %}
{% from "mine/measures.sql" import measures %}

-- name: name_sides
-- Item ids back into names. `place` ranks the sides, so that rules can be sorted on integers.
-- In: sides, names[, labels(item, label)]. Out: id, n, grp, n_baskets, names[, labels], place.
{% if labels %}
WITH labelled AS (
    SELECT m.i, min({{ sql.exact_text("l.label") }}) AS label
    FROM (SELECT i, {{ sql.unnest("spellings") }} AS item FROM {{ names }}) AS m
    JOIN {{ labels }} AS l ON l.item = m.item
    GROUP BY m.i
)
{% endif %}
SELECT s.id, s.n, s.grp, s.n_baskets, m.names{{ ", m.labels" if labels }},
    row_number() OVER (ORDER BY {{ sql.size("m.names") }}, m.names, s.grp) AS place
FROM {{ sides }} AS s
JOIN (
    SELECT s.id, array_sort(array_agg(i.name)) AS names
    {% if labels %}
        , {{ sql.collect("coalesce(l.label, i.name)", "i.name") }} AS labels
    {% endif %}
    FROM (SELECT id, {{ sql.unnest("items") }} AS i FROM {{ sides }}) AS s
    JOIN {{ names }} AS i ON i.i = s.i
    {% if labels %}
    LEFT JOIN labelled AS l ON l.i = s.i
    {% endif %}
    GROUP BY s.id
) AS m ON m.id = s.id

-- name: cells
-- The four cells of each rule. A symmetric rule is turned so that its rarer side is on the left.
-- a, b, c and d are the cells that measures use: for X <=> not Y, those of X and "not Y".
-- In: splits(x, y, n_both, ...), sides, turned, negative. Out: the columns of splits, n_x_only, n_y_only, n_neither, a, b, c, d[, negative].
{% set turn = "(x.n > y.n OR x.n = y.n AND x.place > y.place)" if turned else "FALSE" %}
SELECT *,
{% if negative %}
    n_x_only AS a, n_both AS b, n_neither AS c, n_y_only AS d, TRUE AS negative
{% else %}
    n_both AS a, n_x_only AS b, n_y_only AS c, n_neither AS d
{% endif %}
FROM (
    SELECT CASE WHEN {{ turn }} THEN s.y ELSE s.x END AS x, CASE WHEN {{ turn }} THEN s.x ELSE s.y END AS y,
        s.* EXCEPT (x, y),
        CASE WHEN {{ turn }} THEN y.n ELSE x.n END - s.n_both AS n_x_only,
        CASE WHEN {{ turn }} THEN x.n ELSE y.n END - s.n_both AS n_y_only,
        x.n_baskets - x.n - y.n + s.n_both AS n_neither
    FROM {{ splits }} AS s
    JOIN {{ sides }} AS x ON x.id = s.x
    JOIN {{ sides }} AS y ON y.id = s.y
) AS r

-- name: rules
-- The result: rules with their names, cells and measures, best first.
-- In: cells, sides, names[, p_values], customers, grouped, labels, order (a measure), top, near, by_chance,
-- negative, significant (a level), fixed (the items of a target). Out: the columns that docs/mining.md lists.
{% set size = "(" ~ sql.size("x.names") ~ " + " ~ sql.size("y.names") ~ ")" %}
{% set strength = "abs(r.a - r.chance) / sqrt(r.chance + 1)" %}
{% set best_first = {"p_value": "p.log_p", "strength": strength ~ " DESC"}.get(order, order ~ " DESC") ~ ", r.a DESC, x.place, y.place" %}
SELECT {{ "x.grp AS " ~ "group" | ident ~ ", " if grouped }}x.names AS antecedent, y.names AS consequent,
{% if labels %}
    x.labels AS antecedent_names, y.labels AS consequent_names,
{% endif %}
    r.n_both, r.n_x_only AS n_antecedent_only, r.n_y_only AS n_consequent_only, r.n_neither,
{{ measures() }}
{% if p_values %}
    , exp(p.log_p) AS p_value
{% endif %}
{% if near %}
    , least(r.a, r.d) / greatest(r.b, r.c, 1) AS closeness
{% endif %}
{% if negative %}
    , r.negative
{% endif %}
{% if by_chance %}
    , r.chance, r.n_lines
{% endif %}
{% if customers %}
    , r.n_customers
{% endif %}
FROM {{ cells }} AS r
JOIN {{ sides }} AS x ON x.id = r.x
JOIN {{ sides }} AS y ON y.id = r.y
{% if p_values %}
JOIN {{ p_values }} AS p ON p.a = r.a AND p.b = r.b AND p.c = r.c AND p.d = r.d
{% endif %}
{% if significant %}
JOIN (
    SELECT grp, count(*) AS n_items, count(*) OVER () AS n_groups FROM {{ names }} GROUP BY grp
) AS g ON g.grp = x.grp
-- Bonferroni by size: the shortest rules share half of alpha, the next a quarter, and so on, each share
-- divided among all the rules of that size that the items could form.
WHERE p.log_p <= ln({{ significant | literal }} / g.n_groups) - ({{ size }} - {{ fixed or 1 }}) * ln(2)
    - {{ sql.fold(sql.series(1, size ~ " - " ~ fixed), sql.cast(0, "double"), "total", "k", "total + ln((g.n_items - " ~ fixed ~ " + 1 - k) / k)") }}
    {{- " - ln(power(2, " ~ size ~ " - 1) - 1)" if not fixed }}
{% endif %}
{% if top and grouped %}
QUALIFY row_number() OVER (PARTITION BY x.grp ORDER BY {{ best_first }}) <= {{ top }}
{% endif %}
ORDER BY {{ group_order("x.grp") ~ ", " if grouped }}{{ best_first }}
{% if top and not grouped %}
LIMIT {{ top }}
{% endif %}

-- name: itemsets
-- The result: itemsets, commonest first.
-- In: sides, grouped, labels, top. Out: [group, ]items[, names], count, support.
SELECT {{ "grp AS " ~ "group" | ident ~ ", " if grouped }}names AS items{{ ", labels AS names" if labels }},
    n AS {{ "count" | ident }}, n / n_baskets AS support
FROM {{ sides }} AS s
{% if top and grouped %}
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY n DESC, {{ sql.size("s.names") }}, s.names) <= {{ top }}
{% endif %}
ORDER BY {{ group_order("grp") ~ ", " if grouped }}n DESC, {{ sql.size("s.names") }}, s.names
{% if top and not grouped %}
LIMIT {{ top }}
{% endif %}

-- name: commonest
-- The commonest items, as itemsets.
-- In: items, top. Out: id, items, n, grp, n_baskets.
SELECT i AS id, {{ sql.list("i") }} AS items, n, grp, n_baskets FROM {{ items }} ORDER BY n DESC, name LIMIT {{ top }}

-- name: best_item
-- The count of the commonest item.
-- In: items. Out: that count.
SELECT coalesce(max(n), 0) FROM {{ items }}

-- name: best_rule
-- The most confident rule has one item on its right.
-- In: sides and links, of a lattice. Out: the best count and the best confidence of its rules.
SELECT max(s.n), max(s.n / l.n_rest) FROM {{ links }} AS l JOIN {{ sides }} AS s ON s.id = l.id WHERE l.rest <> -1
